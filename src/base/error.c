#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool lw_in_session;
atomic_bool lw_finalizing;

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

void lw_suggest(lw_error *error, const char *name)
{
    const size_t used = strlen(error->text);
    snprintf(error->text + used, sizeof error->text - used, " %s", name);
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

void lw_remember(const lw_error *error, const char *function)
{
    snprintf(last_error, sizeof last_error, "%s%s%s", function ? function : "",
             function ? ": " : "", error->text);
}
