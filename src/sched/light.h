/* A light request: an operation that has no phases and belongs to no group's queue.
 *
 * A message between members is one, and so is an adopted MPI request. Its maker embeds this struct
 * in one of its own, and gives it a kind. It waits for one transfer at a time.
 */
#ifndef LW_SCHED_LIGHT_H
#define LW_SCHED_LIGHT_H

#include "transport/transfer.h"

#include <lwgrp/request.h>

typedef struct lw_light_request lw_light_request;

/* The engine may hold its lock during the first two. They may take the transport's. */
typedef struct {
    /* Go on: at the start, and whenever the transfer that this returned last is done. Returns the
     * next transfer to wait for, or NULL when the request has finished. */
    lw_transfer *(*advance)(lw_light_request *request);

    /* The transport has failed while a caller was waiting for this request. */
    void (*interrupt)(lw_light_request *request, const lw_error *cause);

    /* These two are for a request that has finished, and that the program completes. The first
     * raises the error of one that has failed, and returns its class. */
    int (*raise)(lw_light_request *request);
    void (*release)(lw_light_request *request);
} lw_light_kind;

struct lw_light_request {
    /* The maker fills in these. */
    const lw_light_kind *kind;
    const char *function; /* the call that made it */
    int partner;          /* a rank, MPI_ANY_SOURCE or MPI_UNDEFINED; for the report of a stall */
    bool failed;          /* read when it has finished */

    /* The engine's. */
    atomic_bool finished; /* from then on the engine leaves it alone */
    lw_transfer *awaited;
};

/* An lwgrp_request points to a task or, if its lowest bit is set, to a light request. */
static inline lwgrp_request lw_handle_of(lw_light_request *request)
{
    return (lwgrp_request)((uintptr_t)request + 1);
}

static inline bool lw_is_light(lwgrp_request handle)
{
    return (uintptr_t)handle & 1;
}

/* NULL for a task, and for the null request. */
static inline lw_light_request *lw_light_of(lwgrp_request handle)
{
    return lw_is_light(handle) ? (lw_light_request *)((uintptr_t)handle - 1) : NULL;
}

#endif
