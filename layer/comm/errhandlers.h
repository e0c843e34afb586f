/* Error handlers of light communicators, and raising an error through one. */
#ifndef LAYER_COMM_ERRHANDLERS_H
#define LAYER_COMM_ERRHANDLERS_H

#include "base/loaded.h"
#include "base/references.h"
#include "comm/real.h"

/* How to call a handler of the program's. Each language has its own `invoke`. */
typedef struct error_callback {
    void (*invoke)(const struct error_callback *callback, MPI_Comm comm, int code);
    any_function function;
    void *extra_state;
} error_callback;

/* MPI would pass its own communicator to a handler, so the layer must know the function itself. A
 * handler whose `invoke` is NULL, or that was never noted, is called through MPI all the same. */
void note_errhandler(MPI_Errhandler errhandler, error_callback callback);

/* These follow MPI's own call, and pass its result on. */
int after_create_errhandler(int result, MPI_Comm_errhandler_function *function,
                            const MPI_Errhandler *errhandler);
int after_create_errhandler_x(int result, void (*function)(MPI_Comm, int, void *),
                              void *extra_state, const MPI_Errhandler *errhandler);
int after_set_errhandler(int result, MPI_Errhandler errhandler);

int light_set_errhandler(communicator *comm, MPI_Errhandler errhandler);
int light_get_errhandler(communicator *comm, MPI_Errhandler *errhandler);
int light_call_errhandler(communicator *comm, int code);

/* Call this once the first records are there. lwgrp may then count on errors being fatal, until the
 * program sets any milder handler. */
void start_errhandlers(void);

/* Raise the error whose cause has just been recorded, in the name of an MPI function. It returns
 * the code if the handler returns. comm is NULL for an error that belongs to no communicator. */
__attribute__((cold)) int raise_on(communicator *comm, const char *function, int code);

/* Raise MPI_ERR_COMM for a light handle that is no longer valid. */
__attribute__((cold)) int raise_for_freed(const char *function);

/* Raise the error of a function that cannot take a light handle. `comm` may be MPI_COMM_NULL. */
__attribute__((cold)) int refuse_light_handle(const char *function, MPI_Comm comm);

/* Raise the result unless it is MPI_SUCCESS, and return it. */
static inline int conclude(communicator *comm, const char *function, int result)
{
    return result == MPI_SUCCESS ? result : raise_on(comm, function, result);
}

/* Another thread may free the communicator, a datatype or the operation of a blocking call. So such
 * a call begins with this, and ends with conclude_blocking() in the place of conclude(). */
typedef struct {
    bool is_held;
    operands held;
} blocking_call;

static inline void begin_blocking(blocking_call *call, communicator *comm, operands used)
{
    call->is_held = has_threads();
    if (call->is_held) {
        hold_communicator(comm);
        call->held = used;
        hold_operands(&call->held);
    }
}

static inline int conclude_blocking(blocking_call *call, communicator *comm, const char *function,
                                    int result)
{
    conclude(comm, function, result);
    if (call->is_held) {
        release_operands(&call->held);
        release_communicator(comm);
    }
    return result;
}

#endif
