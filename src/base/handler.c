/* MPI can hold and call a handler only as that of a communicator. So each handler that is not just
 * MPI_ERRORS_RETURN gets a *carrier*, a communicator of one process, however many groups have it.
 */
#include "base/handler.h"

#include "base/communicator.h"
#include "base/lock.h"
#include "util/list.h"

#include <lwgrp/extending.h>
#include <lwgrp/settings.h>

#include <stdio.h>
#include <stdlib.h>

struct lw_handler {
    lw_list_link link;
    MPI_Errhandler errhandler; /* the carrier keeps it alive, so no other can get this handle */
    MPI_Comm carrier;
    lw_handler_kind kind;
    size_t holders;
};

atomic_bool lw_caller_ends_job;

void lwgrp_errors_are_fatal(int are_fatal)
{
    lw_caller_ends_job = are_fatal;
}

static lw_list handlers;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static lw_handler_kind kind_of(MPI_Errhandler errhandler)
{
/* Open MPI 5 has this handler, but says that it is MPI 3. */
#if MPI_VERSION >= 4 || defined(MPI_ERRORS_ABORT)
    if (errhandler == MPI_ERRORS_ABORT)
        return LW_STOPS_THE_JOB;
#endif
    if (errhandler == MPI_ERRORS_ARE_FATAL)
        return LW_STOPS_THE_JOB;
    return errhandler == MPI_ERRORS_RETURN ? LW_RETURNS : LW_USERS_OWN;
}

lw_handler_kind lw_handler_of(MPI_Comm comm)
{
    MPI_Errhandler errhandler = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(comm, &errhandler);
    const lw_handler_kind kind = kind_of(errhandler);
    MPI_Errhandler_free(&errhandler);
    return kind;
}

static lw_handler *hold_existing(MPI_Errhandler errhandler)
{
    lw_handler *found = NULL;
    lw_lock(&mutex);
    for (lw_list_link *link = handlers.first; link && !found; link = lw_list_after(&handlers, link))
        if (LW_CONTAINER(link, lw_handler, link)->errhandler == errhandler)
            found = LW_CONTAINER(link, lw_handler, link);
    if (found)
        found->holders++;
    lw_unlock(&mutex);
    return found;
}

static void destroy(lw_handler *handler)
{
    if (handler->carrier != MPI_COMM_NULL && lw_mpi_running())
        MPI_Comm_free(&handler->carrier);
    free(handler);
}

static bool make_carrier(lw_error *error, lw_handler *handler, MPI_Comm comm, int address)
{
    /* Calls that run at once would need different tags. */
    static pthread_mutex_t making = PTHREAD_MUTEX_INITIALIZER;
    lw_lock(&making);
    const bool made =
        lw_communicator_of(error, comm, 1, &address, LWGRP_MSG_TAG_0, &handler->carrier);
    lw_unlock(&making);
    return made &&
           lw_mpi_on_comm(error, MPI_Comm_set_errhandler(handler->carrier, handler->errhandler),
                          "MPI_Comm_set_errhandler");
}

lw_handler *lw_handler_new(lw_error *error, MPI_Errhandler errhandler, MPI_Comm comm, int address)
{
    lw_handler *handler = hold_existing(errhandler);
    if (handler)
        return handler;
    handler = lw_malloc(error, sizeof *handler);
    if (!handler)
        return NULL;
    *handler = (lw_handler){.errhandler = errhandler,
                            .carrier = MPI_COMM_NULL,
                            .kind = kind_of(errhandler),
                            .holders = 1};
    if (handler->kind != LW_RETURNS && !make_carrier(error, handler, comm, address)) {
        destroy(handler);
        return NULL;
    }
    lw_lock(&mutex);
    lw_list_append(&handlers, &handler->link);
    lw_unlock(&mutex);
    return handler;
}

lw_handler *lw_handler_in(lw_handler *_Atomic const *place)
{
    if (!*place)
        return NULL;
    lw_lock(&mutex);
    lw_handler *handler = *place;
    if (handler)
        handler->holders++;
    lw_unlock(&mutex);
    return handler;
}

void lw_put_handler(lw_handler *_Atomic *place, lw_handler *handler)
{
    lw_lock(&mutex);
    lw_handler *before = *place;
    *place = handler;
    lw_unlock(&mutex);
    lw_handler_release(before);
}

lw_handler_kind lw_kind_in(lw_handler *_Atomic const *place)
{
    lw_handler *handler = lw_handler_in(place);
    const lw_handler_kind kind = handler ? handler->kind : LW_NO_HANDLER;
    lw_handler_release(handler);
    return kind;
}

void lw_pass_handler(lw_handler *_Atomic const *place, MPI_Comm comm)
{
    lw_handler *handler = lw_handler_in(place);
    if (handler)
        MPI_Comm_set_errhandler(comm, handler->errhandler);
    lw_handler_release(handler);
}

void lw_handler_release(lw_handler *handler)
{
    if (!handler)
        return;
    lw_lock(&mutex);
    const bool last = --handler->holders == 0;
    if (last)
        lw_list_remove(&handlers, &handler->link);
    lw_unlock(&mutex);
    if (last)
        destroy(handler);
}

/* There is nothing to call for MPI_ERRORS_RETURN, and SimGrid crashes if asked to. */
static void call_handler(MPI_Comm comm, lw_handler_kind kind, int code)
{
    if (kind == LW_STOPS_THE_JOB)
        fprintf(stderr, "%s\n", lwgrp_last_error());
    if (kind != LW_RETURNS)
        MPI_Comm_call_errhandler(comm, code);
}

int lw_raise(const lw_error *error, const char *function, MPI_Comm comm)
{
    lw_remember(error, function);
    if (comm == MPI_COMM_NULL ? !lw_world_running() : !lw_mpi_running()) {
        fprintf(stderr, "%s\n", lwgrp_last_error());
        return error->code;
    }
    MPI_Comm owner = comm == MPI_COMM_NULL ? MPI_COMM_SELF : comm;
    const lw_handler_kind kind = lw_handler_of(owner);
    if (kind == LW_STOPS_THE_JOB || !error->raised)
        call_handler(owner, kind, error->code);
    return error->code;
}

int lw_raise_through(const lw_error *error, const char *function, MPI_Comm comm,
                     lw_handler *_Atomic const *place)
{
    lw_handler *handler = lw_mpi_running() ? lw_handler_in(place) : NULL;
    if (!handler)
        return lw_raise(error, function, comm);
    lw_remember(error, function);
    call_handler(handler->carrier, handler->kind, error->code);
    lw_handler_release(handler);
    return error->code;
}
