#include "base/error.h"

#include "real_mpi.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void (*before_stop)(const char *function);

static const lwgrp_comm *recorder;

void record_errors_on(const lwgrp_comm *group)
{
    recorder = group;
}

void record_error(const char *format, ...)
{
    char text[MPI_MAX_ERROR_STRING];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    if (recorder)
        lwgrp_comm_call_errhandler(recorder, MPI_ERR_OTHER, text);
}

void record_mpi_error(int code)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    real_Error_string(code, text, &length);
    record_error("%s", text);
}

const char *error_text(void)
{
    static const char prefix[] = "lwgrp_";
    const char *text = lwgrp_last_error();
    const char *end_of_name = strstr(text, ": ");
    return end_of_name && strncmp(text, prefix, sizeof prefix - 1) == 0 ? end_of_name + 2 : text;
}

void stop_job(const char *function, int code)
{
    char meaning[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    int class = MPI_ERR_UNKNOWN;
    real_Error_class(code, &class);
    real_Error_string(class, meaning, &length);
    fprintf(stderr, "lwgrp: %s: %s (%s)\n", function, error_text(), meaning);
    if (before_stop)
        before_stop(function);
    real_Abort(MPI_COMM_WORLD, class);
    exit(EXIT_FAILURE);
}
