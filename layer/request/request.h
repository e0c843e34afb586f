/* A light request: one or more requests of lwgrp, its *parts*, behind one MPI_Request.
 *
 *     INACTIVE --start--> ACTIVE --all parts done--> FINISHED --the program completes it--> gone
 *         ^                                                            |
 *         +----------------------- if it is persistent ----------------+
 *
 * A partitioned send is in the state FILLING from its start until its last partition is ready. So
 * is a flush of buffered sends, until those have left.
 */
#ifndef LAYER_REQUEST_REQUEST_H
#define LAYER_REQUEST_REQUEST_H

#include "comm/errhandlers.h"

typedef enum { INACTIVE, FILLING, ACTIVE, FINISHED } request_state;

typedef enum {
    SENDS,      /* one part, with no status */
    RECEIVES,   /* one part, which fills the status */
    EXCHANGES,  /* a receive and then a send */
    COLLECTIVE, /* any number of parts */
    MATCHED     /* not a request, but the message that a matched probe has found */
} request_role;

typedef struct light_request light_request;

/* What a request with data of its own does. Each function may be NULL. */
typedef struct {
    int (*start)(light_request *request);    /* posts the parts; only a persistent request has it */
    int (*finish)(light_request *request);   /* runs when all parts have succeeded */
    bool (*is_full)(light_request *request); /* says when to leave the state FILLING */
    void (*release)(void *data);
} request_kind;

struct light_request {
    slot slot;
    _Atomic request_state state;
    request_role role;
    communicator *comm; /* held */
    const request_kind *kind;
    void *data;
    lwgrp_request *parts; /* points to `own_parts`, unless there are more than two */
    lwgrp_request own_parts[2];
    int part_count;
    int error;   /* of a finished request */
    char *cause; /* of that error, or NULL */
    MPI_Status status;
};

extern slot_table light_requests;

/* The requests that are active or filling. */
extern atomic_int pending_requests;

/* What a wait gives for a null request, and what the layer gives for a send or a collective. */
extern MPI_Status empty_status;

/* For a light handle of a request or message. Returns NULL if it is no longer valid. */
static inline light_request *find_request(uintptr_t handle)
{
    return (light_request *)find_slot(&light_requests, sizeof(light_request),
                                      number_of_handle(handle));
}

static inline uintptr_t handle_of_request(const light_request *request)
{
    return handle_of_integer((int)(REQUEST_BASE + request->slot.number));
}

static inline request_state state_of(const light_request *request)
{
    return atomic_load_explicit(&request->state, memory_order_acquire);
}

static inline void set_state(light_request *request, request_state state)
{
    atomic_store_explicit(&request->state, state, memory_order_release);
}

static inline bool is_persistent(const light_request *request)
{
    return request->kind && request->kind->start;
}

__attribute__((cold)) void refuse_new_request(const request_kind *kind, void *data);

/* An inactive request with null parts. It takes over `data`, even if it fails. */
static inline int new_request(communicator *comm, request_role role, const request_kind *kind,
                              void *data, light_request **out)
{
    light_request *request = (light_request *)take_slot(&light_requests, sizeof *request);
    if (!request) {
        refuse_new_request(kind, data);
        return MPI_ERR_NO_MEM;
    }
    atomic_init(&request->state, INACTIVE);
    request->role = role;
    request->comm = comm;
    request->kind = kind;
    request->data = data;
    request->parts = request->own_parts;
    request->own_parts[0] = request->own_parts[1] = LWGRP_REQUEST_NULL;
    request->part_count = role == EXCHANGES ? 2 : 1;
    request->cause = NULL;
    request->status = empty_status;
    hold_communicator(comm);
    *out = request;
    return MPI_SUCCESS;
}

void destroy_request(light_request *request);

/* If `result`, which came from posting the parts, is an error, destroy the request and return that.
 * Otherwise give the program its handle. It is then active, unless it is persistent. */
static inline int hand_over(light_request *request, int result, MPI_Request *handle)
{
    if (result != MPI_SUCCESS) {
        destroy_request(request);
        return result;
    }
    if (!is_persistent(request)) {
        set_state(request, ACTIVE);
        add_to(&pending_requests, 1);
    }
    *handle = (MPI_Request)handle_of_request(request);
    return MPI_SUCCESS;
}

/* Record the result of all the parts, which have been completed. */
void finish_request(light_request *request, int result);

/* Advance a request that is not inactive, and return whether it has finished. */
bool test_request(light_request *request);

/* The first failure among the requests that a call completes. All zeros means none. */
typedef struct {
    int error;
    communicator *comm; /* held */
    char *cause;
} failure;

/* Copy a status, which may be ignored. As in MPI, its MPI_ERROR stays as it is. */
static inline void give_status(MPI_Status *to, const MPI_Status *from)
{
    if (to == MPI_STATUS_IGNORE)
        return;
    const int error = to->MPI_ERROR;
    *to = *from;
    to->MPI_ERROR = error;
}

/* Give the status of a finished request, and note its failure. Unless `handle` is NULL, the request
 * is also completed. Returns its error. */
int report_request(light_request *request, MPI_Request *handle, MPI_Status *status, failure *first);

/* Raise the failure, if there is one, and return its class. */
int raise_failure(const char *function, failure *first);

/* Raise MPI_ERR_REQUEST for a light handle that is no longer valid. */
__attribute__((cold)) int raise_for_stale(const char *function);

#endif
