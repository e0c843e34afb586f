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

bool lwf_world_is_running(void)
{
    int started = 0, ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

void lwf_raise_refusal(const lwf_call *call)
{
    lwgrp_comm_call_errhandler(call->comm ? call->comm : &(lwgrp_comm){0}, call->code, refusal);
}

void *lwf_convert(lwf_call *call, int n, size_t size, void *original,
                  void (*give_back)(const lwf_copy *))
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
    copy->give_back = give_back;
    copy->original = original;
    copy->n = n;
    copy->on_heap = on_heap;
    call->copies = copy;
    return copy->data;
}

void lwf_release(lwf_copy *copies)
{
    while (copies) {
        lwf_copy *next = copies->next;
        if (copies->give_back)
            copies->give_back(copies);
        if (copies->on_heap)
            free(copies);
        copies = next;
    }
}
