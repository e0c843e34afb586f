/* An event is what a caller waits for: the end of a transfer, or of an adopted MPI request. */
#ifndef LW_TRANSPORT_COMMON_EVENT_H
#define LW_TRANSPORT_COMMON_EVENT_H

#include "base/error.h"
#include "base/lock.h"
#include "util/list.h"

#include <stdatomic.h>

/* It guards all of the transport, and the folders below `transport` expect their caller to hold it.
 * A thread that holds it takes no other lock but the pool's. */
extern pthread_mutex_t lw_transport_mutex;

/* The way by which a message will come, as far as its receiver knows beforehand. */
typedef enum { LW_NO_ROUTE, LW_BY_PIPE, LW_BY_WIRE, LW_WITH_SELF, LW_FROM_ANYWHERE } lw_route;

enum { LW_ROUTES = LW_FROM_ANYWHERE + 1 };

/* All zeros is one that has not happened. */
typedef struct {
    atomic_bool done;
    int result; /* an MPI error code, which may be read once `done` is set */

    /* A waiting caller looks here first. */
    lw_route route;                 /* while the event needs a message to be matched */
    struct lw_pipe *pipe;           /* to the other member, or NULL */
    struct lw_mpi_request *request; /* while it needs that to end, or else NULL */

    void *owner; /* if not NULL, the event joins lw_happened when it is done */
    lw_list_link link;
} lw_event;

static inline void lw_event_clear(lw_event *event, struct lw_pipe *pipe)
{
    atomic_init(&event->done, false);
    event->result = MPI_SUCCESS;
    event->route = LW_NO_ROUTE;
    event->pipe = pipe;
    event->request = NULL;
    event->owner = NULL;
}

/* The events with an owner that are done, and whose owners have not heard of it. */
extern lw_list lw_happened;

/* The first error stays. The caller must not touch the event again: another thread may free it. */
static inline void lw_event_complete(lw_event *event, int result)
{
    if (event->result == MPI_SUCCESS)
        event->result = result;
    if (event->owner)
        lw_list_append(&lw_happened, &event->link);
    atomic_store_explicit(&event->done, true, memory_order_release);
}

static inline bool lw_event_done(const lw_event *event)
{
    return atomic_load_explicit(&event->done, memory_order_acquire);
}

#endif
