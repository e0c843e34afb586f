/* A request: an operation that the engine takes to its end.
 *
 * A collective, a send, a receive and an adopted MPI request each embed one, and give it a kind.
 * The program's lwgrp_request points to it. A blocking call that has to wait has one on its stack.
 */
#ifndef LW_SCHED_REQUEST_H
#define LW_SCHED_REQUEST_H

#include "group/group.h"

#include <lwgrp/request.h>

typedef struct lwgrp_task lw_request;

enum { LW_PARTNER_TEXT = 96 };

/* The engine may hold its lock during all but `release`. They may take the transport's. */
typedef struct {
    /* NULL, unless the request must run after the earlier such requests of its group. This is then
     * called when its turn has come, which may be `at_once`. */
    void (*start)(lw_request *request, bool at_once);

    /* Go on: at first, and whenever the event that this returned last is done. Returns the next
     * event to wait for, or NULL when the request has finished. */
    lw_event *(*advance)(lw_request *request);

    /* The request is abandoned, or the transport has failed while a caller was waiting for it. */
    void (*interrupt)(lw_request *request, const lw_error *cause);

    /* Take it back if that loses nothing. NULL if it may not be cancelled. */
    void (*cancel)(lw_request *request);

    /* Say whom it is waiting for, in the report of a stall. */
    void (*name_partner)(const lw_request *request, char text[LW_PARTNER_TEXT]);

    /* Free one that has finished. */
    void (*release)(lw_request *request);
} lw_request_kind;

struct lwgrp_task {
    /* The maker fills in these. */
    const lw_request_kind *kind;
    const char *function; /* the call that made it */
    lw_group *group;      /* NULL if it has none */
    lw_error *error;      /* its own, which stays in place until it is released */
    MPI_Status *status;   /* to fill when it finishes, or MPI_STATUS_IGNORE */

    /* The engine's. */
    atomic_bool finished; /* from then on the engine leaves it alone, unless it is an orphan */
    enum { LW_OWNED, LW_SHARED_BY_ALL, LW_FREED, LW_ABANDONED } ownership; /* orphans are last */
    lw_event *awaited;
    lw_list_link turn_link, orphan_link;
};

static inline bool lw_request_finished(const lw_request *request)
{
    return atomic_load_explicit(&request->finished, memory_order_acquire);
}

static inline bool lw_request_failed(const lw_request *request)
{
    return request->error->code != LWGRP_SUCCESS;
}

/* Raise the error of one that has failed, and return its class. Without a group it is an adopted
 * one, whose handler MPI has called already. */
static inline int lw_raise_for(const lw_request *request)
{
    const lw_group *group = request->group;
    if (group)
        return lw_raise_through(request->error, request->function, group->family->comm,
                                &group->handler);
    lw_remember(request->error, request->function);
    return request->error->code;
}

#endif
