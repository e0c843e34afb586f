/* Error handlers, and raising an error through one. */
#ifndef LW_BASE_HANDLER_H
#define LW_BASE_HANDLER_H

#include "base/error.h"

#include <stdatomic.h>

typedef enum { LW_NO_HANDLER, LW_STOPS_THE_JOB, LW_RETURNS, LW_USERS_OWN } lw_handler_kind;

lw_handler_kind lw_handler_of(MPI_Comm comm);

/* A handler that groups have in place of their communicator's. It is counted, and shared. */
typedef struct lw_handler lw_handler;

/* Local. The caller is `address` in comm. Returns NULL after an error. */
lw_handler *lw_handler_new(lw_error *error, MPI_Errhandler errhandler, MPI_Comm comm, int address);

/* Threads may share a *place* that holds a handler or NULL. The first function returns a new hold
 * on what it has, the second gives it a held one, and the third says what it has. */
lw_handler *lw_handler_in(lw_handler *_Atomic const *place);
void lw_put_handler(lw_handler *_Atomic *place, lw_handler *handler);
lw_handler_kind lw_kind_in(lw_handler *_Atomic const *place);

/* Whether the caller has promised, by lwgrp_errors_are_fatal(), that every error ends the job. */
extern atomic_bool lw_caller_ends_job;

/* If a message is too long for its receive, MPI libraries call the wrong error handler, or report
 * success, or write past the buffer. So MPI is given a receive for a message of unknown length only
 * if any error would end the job. `own` is the place of the group's handler, or NULL. */
static inline bool lw_errors_end_job(lw_handler_kind of_comm, lw_handler *_Atomic const *own)
{
    return atomic_load_explicit(&lw_caller_ends_job, memory_order_relaxed) ||
           (of_comm == LW_STOPS_THE_JOB && (!own || !*own || lw_kind_in(own) == LW_STOPS_THE_JOB));
}

/* Give a communicator the handler in `place`, if that has one. */
void lw_pass_handler(lw_handler *_Atomic const *place, MPI_Comm comm);

/* NULL is ignored. */
void lw_handler_release(lw_handler *handler);

/* Raise an error through the handler of comm, which may be null, and return its class. */
__attribute__((cold)) int lw_raise(const lw_error *error, const char *function, MPI_Comm comm);

/* The same, but through the handler in `place` if that has one. */
__attribute__((cold)) int lw_raise_through(const lw_error *error, const char *function,
                                           MPI_Comm comm, lw_handler *_Atomic const *place);

#endif
