/* Errors are recorded where they are found, and raised once, as the public call returns. */
#ifndef LW_BASE_ERROR_H
#define LW_BASE_ERROR_H

#include <lwgrp/errors.h>

#include <stdbool.h>
#include <stddef.h>

enum { LW_ERROR_TEXT = 640 };

typedef struct {
    int code;                 /* LWGRP_SUCCESS or an MPI error class */
    char text[LW_ERROR_TEXT]; /* set with code */
} lw_error;

__attribute__((cold, format(printf, 3, 4))) void lw_record(lw_error *error, int code,
                                                           const char *format, ...);

/* Record an error, unless there is one already. Its value is false, to end a chain of checks. */
#define LW_FAIL(error, ...) (lw_record(error, __VA_ARGS__), false)

__attribute__((cold)) void lw_record_mpi(lw_error *error, int result, const char *what);

/* Whether the MPI call `what` succeeded. */
static inline bool lw_mpi(lw_error *error, int result, const char *what)
{
    if (result != MPI_SUCCESS)
        lw_record_mpi(error, result, what);
    return result == MPI_SUCCESS;
}

/* malloc that records its failure. */
void *lw_malloc(lw_error *error, size_t bytes);

/* Keep an error's message for lwgrp_last_error(). */
void lw_remember(const lw_error *error, const char *function);

/* Raise an error through the handler of comm, which may be null, and return its class. */
__attribute__((cold)) int lw_raise(const lw_error *error, const char *function, MPI_Comm comm);

/* Whether MPI is between its init and its finalize. */
bool lw_mpi_running(void);

#endif
