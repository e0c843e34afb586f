#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local char last_error[LW_ERROR_TEXT + 64];

const char *lwgrp_last_error(void)
{
    return last_error;
}

void lw_record(lw_error *error, int code, const char *format, ...)
{
    if (error->code != LWGRP_SUCCESS)
        return;
    va_list values;
    va_start(values, format);
    vsnprintf(error->text, sizeof error->text, format, values);
    va_end(values);
    error->code = code;
}

void lw_record_mpi(lw_error *error, int result, const char *what)
{
    char reason[MPI_MAX_ERROR_STRING] = "";
    int code = MPI_ERR_UNKNOWN;
    int length = 0;
    MPI_Error_class(result, &code);
    MPI_Error_string(result, reason, &length);
    lw_record(error, code, "%s failed: %s", what, reason);
}

void *lw_malloc(lw_error *error, size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory)
        lw_record(error, MPI_ERR_NO_MEM, "out of memory: cannot allocate %zu bytes", bytes);
    return memory;
}

bool lw_mpi_running(void)
{
    int started = 0;
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

static bool stops_the_job(MPI_Errhandler handler)
{
#if MPI_VERSION >= 4
    if (handler == MPI_ERRORS_ABORT)
        return true;
#endif
    return handler == MPI_ERRORS_ARE_FATAL;
}

void lw_remember(const lw_error *error, const char *function)
{
    snprintf(last_error, sizeof last_error, "%s: %s", function, error->text);
}

int lw_raise(const lw_error *error, const char *function, MPI_Comm comm)
{
    lw_remember(error, function);
    if (!lw_mpi_running()) {
        fprintf(stderr, "%s\n", last_error);
        return error->code;
    }

    MPI_Comm owner = comm == MPI_COMM_NULL ? MPI_COMM_SELF : comm;
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(owner, &handler);
    const bool returns = handler == MPI_ERRORS_RETURN;
    if (stops_the_job(handler))
        fprintf(stderr, "%s\n", last_error);
    MPI_Errhandler_free(&handler);
    /* There is nothing to call for MPI_ERRORS_RETURN, and SimGrid crashes if asked to. */
    if (!returns)
        MPI_Comm_call_errhandler(owner, error->code);
    return error->code;
}
