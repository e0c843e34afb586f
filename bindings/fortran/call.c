#include "call.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The message of the thread's latest error, if that was the binding's own. */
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

static const char *latest_message(void)
{
    return *refusal ? refusal : lwgrp_last_error();
}

int lwf_error_length(void)
{
    return (int)strlen(latest_message());
}

void lwf_copy_error(char *text)
{
    memcpy(text, latest_message(), (size_t)lwf_error_length());
}

/* As the library raises its own errors: see lwgrp/errors.h. */
static void raise_refusal(const lwf_call *call)
{
    MPI_Comm comm = call->comm && call->comm->group ? call->comm->ring.comm : MPI_COMM_SELF;
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(comm, &handler);
    bool stops = handler == MPI_ERRORS_ARE_FATAL;
#ifdef MPI_ERRORS_ABORT
    stops = stops || handler == MPI_ERRORS_ABORT;
#endif
    MPI_Errhandler_free(&handler);
    if (stops)
        fprintf(stderr, "%s\n", refusal);
    MPI_Comm_call_errhandler(comm, call->code);
}

lwf_copy *lwf_new_copy(lwf_call *call, size_t bytes)
{
    if (call->refused)
        return NULL;
    lwf_copy *copy = calloc(1, sizeof *copy + bytes);
    if (!copy)
        return lwf_refuse(call, MPI_ERR_NO_MEM, "out of memory: cannot allocate %zu bytes", bytes);
    copy->next = call->copies;
    return call->copies = copy;
}

void lwf_release(lwf_copy *copies)
{
    while (copies) {
        lwf_copy *next = copies->next;
        if (copies->give_back)
            copies->give_back(copies);
        free(copies);
        copies = next;
    }
}

void lwf_note_error_of_library(void)
{
    *refusal = '\0';
}

void lwf_close(lwf_call *call, int *ierror)
{
    if (call->request && call->request->handle)
        call->request->copies = call->copies;
    else
        lwf_release(call->copies);
    if (call->refused)
        raise_refusal(call);
    else if (call->code != LWGRP_SUCCESS)
        lwf_note_error_of_library();
    if (ierror)
        *ierror = call->code;
}
