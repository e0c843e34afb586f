#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool lw_in_session;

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
    error->raised = false;
}

void lw_record_mpi(lw_error *error, int result, const char *what, bool raised)
{
    if (error->code != LWGRP_SUCCESS)
        return;
    char reason[MPI_MAX_ERROR_STRING] = "";
    int code = MPI_ERR_UNKNOWN;
    int length = 0;
    MPI_Error_class(result, &code);
    MPI_Error_string(result, reason, &length);
    lw_record(error, code, "%s failed: %s", what, reason);
    error->raised = raised;
}

void *lw_malloc(lw_error *error, size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory)
        lw_record(error, MPI_ERR_NO_MEM, "out of memory: cannot allocate %zu bytes", bytes);
    return memory;
}

bool lw_world_running(void)
{
    int started = 0;
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

void lw_at_finalize(MPI_Comm comm, MPI_Comm_delete_attr_function *function)
{
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, function, &key, NULL);
    MPI_Comm_set_attr(comm, key, NULL);
    MPI_Comm_free_keyval(&key);
}

static bool stops_the_job(MPI_Errhandler handler)
{
/* Open MPI 5 has this handler, but says that it is MPI 3. */
#if MPI_VERSION >= 4 || defined(MPI_ERRORS_ABORT)
    if (handler == MPI_ERRORS_ABORT)
        return true;
#endif
    return handler == MPI_ERRORS_ARE_FATAL;
}

lw_handler_kind lw_handler_of(MPI_Comm comm)
{
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(comm, &handler);
    lw_handler_kind kind = handler == MPI_ERRORS_RETURN ? LW_RETURNS : LW_USERS_OWN;
    if (stops_the_job(handler))
        kind = LW_STOPS_THE_JOB;
    MPI_Errhandler_free(&handler);
    return kind;
}

void lw_remember(const lw_error *error, const char *function)
{
    snprintf(last_error, sizeof last_error, "%s: %s", function, error->text);
}

int lw_raise(const lw_error *error, const char *function, MPI_Comm comm)
{
    lw_remember(error, function);
    if (comm == MPI_COMM_NULL ? !lw_world_running() : !lw_mpi_running()) {
        fprintf(stderr, "%s\n", last_error);
        return error->code;
    }

    MPI_Comm owner = comm == MPI_COMM_NULL ? MPI_COMM_SELF : comm;
    const lw_handler_kind kind = lw_handler_of(owner);
    if (kind == LW_STOPS_THE_JOB)
        fprintf(stderr, "%s\n", last_error);
    /* There is nothing to call for MPI_ERRORS_RETURN, and SimGrid crashes if asked to. */
    if (kind == LW_STOPS_THE_JOB || (kind == LW_USERS_OWN && !error->raised))
        MPI_Comm_call_errhandler(owner, error->code);
    return error->code;
}
