/* The pending requests of the process, and what advances them. */
#ifndef LW_REQUEST_ENGINE_H
#define LW_REQUEST_ENGINE_H

#include "request/request.h"
#include "transport/poll.h"

extern atomic_size_t lw_pending_count, lw_finished_count;

/* While this stays the same, no request finishes. */
static inline size_t lw_finished_so_far(void)
{
    return atomic_load_explicit(&lw_finished_count, memory_order_acquire);
}

/* Whether any request is pending. */
static inline bool lw_engine_busy(void)
{
    return atomic_load_explicit(&lw_pending_count, memory_order_acquire) > 0;
}

/* Start a request, or queue it on its group. */
void lw_engine_submit(lw_request *request);

/* Give an open compound a request that has no handle, and say that it gets no more. */
void lw_engine_add_part(lw_compound *whole, lw_request *part);
void lw_engine_close(lw_compound *compound);

/* Whether a group has requests in its queue. */
bool lw_has_queue(const lw_group *group);

/* What a caller is waiting for. That is tested first, and is interrupted if the transport fails.
 * Both may be NULL. */
typedef struct {
    lw_request *request;   /* a blocking call's, or one that has a handle */
    const lw_group *group; /* the first request in its queue takes the place of `request` */
} lw_subject;

/* Poll the transport once, and advance the requests whose events are done. Returns whether anything
 * moved. It costs O(1), besides the work that it gets done. */
bool lw_engine_poll(lw_subject subject, lw_effort effort);

/* For a single thread: as lw_transport_glance(). */
bool lw_engine_glance(lw_subject subject);

/* Give the call and the partner of the subject. False if it has none that is pending. */
bool lw_engine_describe(lw_subject subject, const char **function, char partner[LW_PARTNER_TEXT]);

/* Make a request fail, unless it has finished. Returns whether polls may end it soon, which they
 * cannot if it is queued behind others, or is an adopted one. */
bool lw_engine_interrupt(lw_request *request, const lw_error *cause);

/* For one whose kind allows that. */
void lw_engine_cancel(lw_request *request);

/* The program gives up a request's handle, so the engine releases it when it has finished. Only one
 * that is LW_FREED still raises its error, and is waited for in MPI_Finalize. */
void lw_engine_adopt_orphan(lw_request *request, lw_ownership ownership);

/* Cancel the freed requests as far as that loses nothing, and ask whether any is pending. */
void lw_engine_cancel_freed(void);
bool lw_engine_has_freed(void);

/* Sleep until a request is pending, or until `stop` is set and lw_engine_wake() is called. */
void lw_engine_sleep(const atomic_bool *stop);
void lw_engine_wake(void);

#endif
