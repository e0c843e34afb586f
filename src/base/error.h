/* Errors are recorded where they are found, and raised once, as the public call returns. */
#ifndef LW_BASE_ERROR_H
#define LW_BASE_ERROR_H

#include <lwgrp/errors.h>

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { LW_ERROR_TEXT = 640 };

typedef struct {
    int code;                 /* LWGRP_SUCCESS or an MPI error class */
    bool raised;              /* by MPI, through the communicator's handler; set with code */
    char text[LW_ERROR_TEXT]; /* set with code */
} lw_error;

static inline void lw_clear_error(lw_error *error)
{
    error->code = LWGRP_SUCCESS;
}

__attribute__((cold, format(printf, 3, 4))) void lw_record(lw_error *error, int code,
                                                           const char *format, ...);

/* Record an error, unless there is one already. Its value is false, to end a chain of checks. */
#define LW_FAIL(error, ...) (lw_record(error, __VA_ARGS__), false)

/* Add one of the valid names to the text of a recorded error. */
void lw_suggest(lw_error *error, const char *name);

__attribute__((cold)) void lw_record_mpi(lw_error *error, int result, const char *what,
                                         bool raised);

/* Whether the MPI call `what` succeeded. */
static inline bool lw_mpi(lw_error *error, int result, const char *what)
{
    if (result != MPI_SUCCESS)
        lw_record_mpi(error, result, what, false);
    return result == MPI_SUCCESS;
}

/* The same for a call on the group's communicator, whose handler MPI has then called already. */
static inline bool lw_mpi_on_comm(lw_error *error, int result, const char *what)
{
    if (result != MPI_SUCCESS)
        lw_record_mpi(error, result, what, true);
    return result == MPI_SUCCESS;
}

/* malloc that records its failure. */
void *lw_malloc(lw_error *error, size_t bytes);

/* Keep an error's message for lwgrp_last_error(). The function may be NULL. */
void lw_remember(const lw_error *error, const char *function);

/* Whether MPI_Init has been called and MPI_Finalize has not, so that MPI_COMM_WORLD exists. */
bool lw_world_running(void);

/* Have MPI_Finalize call a function as it deletes comm's attributes. It begins with those of
 * MPI_COMM_SELF, the latest first, while all of MPI still works. The world must be running. */
void lw_at_finalize(MPI_Comm comm, MPI_Comm_delete_attr_function *function);

/* Whether the program's first communicator came from a session, without MPI_Init. */
extern bool lw_in_session;

/* Whether a communicator that the library has been given can still be used. */
static inline bool lw_mpi_running(void)
{
    return lw_in_session || lw_world_running();
}

/* Whether MPI_Finalize has told the library that it has begun. */
extern atomic_bool lw_finalizing;

/* Whether the library will still be told before MPI ends. A session tells nobody. */
static inline bool lw_end_will_be_noticed(void)
{
    return !lw_in_session && !lw_finalizing;
}

#ifdef SMPI_H
enum { LW_UNDER_SIMGRID = true };
#else
enum { LW_UNDER_SIMGRID = false };
#endif

#endif
