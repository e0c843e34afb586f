#include "call.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The message of a call that has been refused, until the call ends. */
static _Thread_local char refusal[320];

void *lwf_refuse(lwf_call *call, int code, const char *format, ...)
{
    if (call->refused)
        return NULL;
    call->refused = true;
    call->code = code;
    const size_t used = (size_t)snprintf(refusal, sizeof refusal, "%s: ", call->function);
    va_list values;
    va_start(values, format);
    vsnprintf(refusal + used, sizeof refusal - used, format, values);
    va_end(values);
    return NULL;
}

int lwf_error_length(void)
{
    return (int)strlen(lwgrp_last_error());
}

void lwf_copy_error(char *text)
{
    memcpy(text, lwgrp_last_error(), (size_t)lwf_error_length());
}

void lwf_raise_refusal(const lwf_call *call)
{
    lwgrp_comm_call_errhandler(call->comm ? call->comm : &(lwgrp_comm){0}, call->code, refusal);
}

void *lwf_convert(lwf_call *call, int n, size_t size, void *original, void (*giver)(lwf_copy *))
{
    if (call->refused || n <= 0)
        return NULL;
    const size_t bytes = sizeof(lwf_copy) + (size_t)n * size;
    const bool on_heap = bytes > call->scratch_left;
    if (!on_heap)
        call->scratch_left = (call->scratch_left - bytes) & ~(_Alignof(max_align_t) - 1);
    lwf_copy *copy = on_heap ? malloc(bytes) : (void *)&call->scratch[call->scratch_left];
    if (!copy)
        return lwf_refuse(call, MPI_ERR_NO_MEM, "out of memory: cannot allocate %zu bytes", bytes);
    copy->next = call->copies;
    copy->give_back = giver;
    copy->original = original;
    copy->n = n;
    copy->on_heap = on_heap;
    call->copies = copy;
    return copy->data;
}

static void give_back(void *copies, int error)
{
    (void)error;
    for (lwf_copy *copy = copies; copy; copy = copy->next)
        if (copy->give_back)
            copy->give_back(copy);
}

static void free_copies(void *copies, int error)
{
    (void)error;
    for (lwf_copy *copy = copies, *next = NULL; copy; copy = next) {
        next = copy->next;
        if (copy->on_heap)
            free(copy);
    }
}

void lwf_release(lwf_copy *copies)
{
    give_back(copies, LWGRP_SUCCESS);
    free_copies(copies, LWGRP_SUCCESS);
}

void lwf_keep_copies(lwf_call *call, lwgrp_request request)
{
    static const lwgrp_request_hooks hooks = {.report = give_back, .release = free_copies};
    if (request && call->copies) {
        lwgrp_request_set_hooks(request, &hooks, call->copies);
        call->copies = NULL;
    }
}
