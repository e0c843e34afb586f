/* A request: an operation that the engine takes to its end. lwgrp/extending.h shows its states.
 *
 * A collective, a send, a receive, an adopted MPI request and a compound each embed one, and give
 * it a kind. The program has a handle to it. A blocking call that has to wait has one on its stack,
 * of which it fills in only the kind and the function.
 */
#ifndef LW_REQUEST_REQUEST_H
#define LW_REQUEST_REQUEST_H

#include "base/leaks.h"
#include "base/pool.h"
#include "group/group.h"
#include "util/handles.h"

#include <lwgrp/extending.h>

typedef struct lw_request lw_request;

enum { LW_PARTNER_TEXT = 96 };

/* The engine may hold its lock during the first five, which may take the transport's. */
typedef struct {
    /* NULL, unless the request must run after the earlier such requests of its group. This is then
     * called when its turn has come, which may be `at_once`. */
    void (*take_turn)(lw_request *request, bool at_once);

    /* Go on: at first, and whenever the event that this returned last is done. Returns the next
     * event to wait for, or NULL when the request has finished and has its `error`. */
    lw_event *(*advance)(lw_request *request);

    /* The request is abandoned, or the transport has failed while a caller was waiting for it. */
    void (*interrupt)(lw_request *request, const lw_error *cause);

    /* Take it back if that loses nothing. Returns whether it is a send, which always goes on. NULL
     * if it may not be cancelled. */
    bool (*cancel)(lw_request *request);

    /* Say whom it is waiting for, in the report of a stall. */
    void (*name_partner)(const lw_request *request, char text[LW_PARTNER_TEXT]);

    /* Fill in the status of one that has finished. NULL means the empty status. */
    void (*describe)(const lw_request *request, MPI_Status *status);

    /* Raise the error of one that has failed. Only this makes the text of a message's error. */
    void (*raise)(const lw_request *request);

    /* Free what it has beside its own block. May be NULL. */
    void (*release)(lw_request *request);

    bool is_on_stack; /* of a blocking call */
    bool is_compound;
    bool is_matched_message;
} lw_request_kind;

/* The engine releases an *orphan*, which is one of the last two, when it has finished. */
typedef enum { LW_OWNED, LW_FREED, LW_ABANDONED } lw_ownership;

struct lw_request {
    const lw_request_kind *kind;
    const char *function; /* the call that made it */
    lw_group *group;      /* held; NULL if it has none */
    MPI_Status *status;   /* that the program gave at the start, or MPI_STATUS_IGNORE */
    const lwgrp_request_hooks *hooks;
    void *data;       /* for the hooks */
    uintptr_t handle; /* 0 once the program has lost it */
    uint32_t bytes;   /* of its block */
    int error;        /* the class, once it has finished */
    int listed_at;    /* its place in the latest array that a call was given */

    /* The engine's. It leaves a request alone once that has finished, unless it is an orphan. */
    _Atomic lwgrp_request_state state;
    lw_ownership ownership;
    bool is_cancelled_send;
    lw_event *awaited;
    struct lw_compound *whole; /* that it is a part of, or NULL */
    lw_request *next_part;
    lw_list_link turn_link, orphan_link;
};

/* A request that is made of others. */
typedef struct lw_compound {
    lw_request request;
    int (*start)(struct lw_compound *compound); /* NULL unless it is persistent */
    lw_request *first_part, *last_part;
    lw_request *awaited_part; /* all before it have finished */
    size_t unfinished;        /* parts */
    MPI_Datatype held_type;   /* of a persistent message, or MPI_DATATYPE_NULL */
    bool is_open;
} lw_compound;

extern lw_handles lw_requests;
extern pthread_mutex_t lw_requests_mutex;

static inline lwgrp_request lw_handle_of(const lw_request *request)
{
    return (lwgrp_request)request->handle; /* NOLINT(performance-no-int-to-ptr) */
}

/* NULL for a stale handle, and for the two that have no request. */
static inline lw_request *lw_find_request(lwgrp_request handle)
{
    return lw_find_handle(&lw_requests, (uintptr_t)handle);
}

static inline bool lw_is_null_or_sent(const lwgrp_request *handle)
{
    return handle && (uintptr_t)*handle < LW_FIRST_PLACE;
}

static inline lwgrp_request_state lw_state_of(const lw_request *request)
{
    return atomic_load_explicit(&request->state, memory_order_acquire);
}

static inline void lw_set_state(lw_request *request, lwgrp_request_state state)
{
    atomic_store_explicit(&request->state, state, memory_order_release);
}

static inline bool lw_is_persistent(const lw_request *request)
{
    return request->kind->is_compound && ((const lw_compound *)request)->start;
}

/* An active request with a handle, at the start of a block of `bytes`. NULL after an error. */
static inline void *lw_new_request(lw_error *error, size_t bytes, const lw_request_kind *kind,
                                   const char *function, lw_group *group)
{
    lw_request *request = lw_pool_take(error, bytes);
    if (!request)
        return NULL;
    lw_lock(&lw_requests_mutex);
    request->handle = lw_add_handle(&lw_requests, request);
    lw_unlock(&lw_requests_mutex);
    if (!request->handle) {
        lw_pool_give(request, bytes);
        lw_record(error, MPI_ERR_NO_MEM, "out of memory, or %d requests are alive",
                  LW_MOST_HANDLES);
        return NULL;
    }
    request->kind = kind;
    request->function = function;
    request->group = group;
    request->status = MPI_STATUS_IGNORE;
    request->hooks = NULL;
    request->bytes = (uint32_t)bytes;
    request->error = request->listed_at = 0;
    atomic_init(&request->state, LWGRP_ACTIVE);
    request->ownership = LW_OWNED;
    request->is_cancelled_send = false;
    request->awaited = NULL;
    request->whole = NULL;
    if (group)
        lw_group_hold(group);
    lw_count_alive(kind->is_matched_message ? LW_MATCHED_MESSAGES : LW_REQUESTS, 1);
    return request;
}

/* Make all copies of the request's handle stale. */
static inline void lw_drop_handle(lw_request *request)
{
    lw_lock(&lw_requests_mutex);
    lw_remove_handle(&lw_requests, request->handle);
    lw_unlock(&lw_requests_mutex);
    request->handle = 0;
}

/* Free one that is not pending, and run its hook. A release may end a family, and so run the
 * program's callbacks. So the caller holds no lock. */
void lw_release_request(lw_request *request);

/* Raise an error in the request's name, through its group's handler. Without a group it is an
 * adopted one, whose handler MPI has called already. */
void lw_raise_for(const lw_request *request, const lw_error *error);

/* Raise the error of a call that has no group, and return its class. */
__attribute__((cold, format(printf, 3, 4))) int lw_refuse(const char *function, int code,
                                                          const char *format, ...);

/* The same for the argument `name`, which is NULL, or points to a handle that is not a request's.
 */
__attribute__((cold)) int lw_refuse_handle(const char *function, const char *name,
                                           const lwgrp_request *handle);

/* The request that an argument points to, unless that is NULL or a matched message. */
static inline lw_request *lw_request_at(const lwgrp_request *handle)
{
    lw_request *request = handle ? lw_find_request(*handle) : NULL;
    return request && !request->kind->is_matched_message ? request : NULL;
}

void lw_learn_empty_status(void);

/* The status may be MPI_STATUS_IGNORE. As in MPI, this leaves its MPI_ERROR as it is. */
void lw_fill_status(MPI_Status *status, int source, int tag, size_t bytes);

static inline void lw_describe_request(const lw_request *request, MPI_Status *status)
{
    if (request->kind->describe)
        request->kind->describe(request, status);
    else
        lw_fill_status(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
}

/* Give the outcome of one that has finished to its own status, to `status`, and to its hook. */
static inline void lw_report(const lw_request *request, MPI_Status *status)
{
    if (status != MPI_STATUS_IGNORE)
        lw_describe_request(request, status);
    if (request->status != MPI_STATUS_IGNORE) {
        lw_describe_request(request, request->status);
        request->status->MPI_ERROR = request->error;
    }
    if (request->hooks && request->hooks->report)
        request->hooks->report(request->data, request->error);
}

#endif
