/* TYPE(lwgrp_request), and the converted arguments that a pending operation keeps. */
#ifndef LWF_REQUESTS_H
#define LWF_REQUESTS_H

#include "registry.h"

typedef struct {
    lwgrp_request handle;
    uintptr_t serial; /* an lwf_serial */
} lwf_request;

extern lwf_registry lwf_pending;

/* Before and after a call that starts an operation. The second gives it the call's copies. */
static inline void lwf_expect_request(lwf_call *call, lwf_request *request)
{
    *request = (lwf_request){LWGRP_REQUEST_NULL, lwf_register(call, &lwf_pending)};
}

void lwf_keep_copies(lwf_call *call, const lwf_request *request);

/* Give back what a completed operation has kept, and make the request's copies stale. */
static inline void lwf_forget_if_null(lwf_request *request)
{
    if (request->handle || !request->serial)
        return;
    lwf_copy *copies = lwf_unregister(&lwf_pending, (lwf_serial)request->serial);
    request->serial = 0;
    if (copies)
        lwf_release(copies);
}

/* The same after lwgrp_request_free. It gives nothing back, since the status may be gone. */
void lwf_forget_if_freed(lwf_request *request);

/* Give back the results of an operation that has finished, but has not been completed. */
void lwf_give_back_early(const lwf_request *request);

static inline void lwf_note_request(lwf_call *call, lwf_request *request)
{
    if (request->handle && call->copies)
        lwf_keep_copies(call, request);
    lwf_forget_if_null(request);
}

static inline bool lwf_is_completed(const lwf_request *request)
{
    return request->handle && lwf_is_stale(&lwf_pending, (lwf_serial)request->serial);
}

#define LWF_COMPLETED "is a request that has been completed or freed through another variable"

static inline void lwf_check_request(lwf_call *call, const lwf_request *request)
{
    if (lwf_is_completed(request))
        lwf_refuse(call, MPI_ERR_REQUEST, "request " LWF_COMPLETED);
}

/* The C form of `n` requests. Those that the call completes become null when it is closed. */
lwgrp_request *lwf_requests(lwf_call *call, int n, lwf_request requests[]);

#endif
