/* The pending requests of the process, and what advances them. */
#ifndef LW_SCHED_ENGINE_H
#define LW_SCHED_ENGINE_H

#include "sched/request.h"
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

/* Whether a group has requests in its queue. */
bool lw_has_queue(const lw_group *group);

/* What a caller is waiting for. That is tested first, and is interrupted if the transport fails.
 * Both may be NULL. */
typedef struct {
    lw_request *request;   /* a blocking call's, or one that has been submitted */
    const lw_group *group; /* the first request in its queue takes the place of `request` */
} lw_subject;

static inline lw_subject lw_subject_of(lw_request *request)
{
    return (lw_subject){request, request->kind->start ? request->group : NULL};
}

/* Poll the transport once, and advance the requests whose events are done. Returns whether anything
 * moved. It costs O(1), besides the work that it gets done. */
bool lw_engine_poll(lw_subject subject, lw_effort effort, bool may_block);

/* For a single thread: as lw_transport_glance(), for a subject that is pending. */
bool lw_engine_glance(lw_subject subject);

/* Every call that can wait gives the pending requests a turn. One that has not waited calls this.
 */
static inline void lw_engine_give_turn(void)
{
    if (lw_engine_busy())
        lw_engine_poll((lw_subject){0}, LW_POLL_THOROUGHLY, false);
}

/* Give the call and the partner of the subject. False if it has none that is pending. */
bool lw_engine_describe(lw_subject subject, const char **function, char partner[LW_PARTNER_TEXT]);

/* Make a request fail, unless it has finished. Returns whether it still has an event to wait for.
 */
bool lw_engine_interrupt(lw_request *request, const lw_error *cause);

/* The program gives a request up, so the engine releases it when it has finished. The error of one
 * that is LW_FREED is still raised. */
void lw_engine_adopt_orphan(lw_request *request, bool is_abandoned);

/* Cancel the freed requests as far as that loses nothing, and ask whether any is pending. */
void lw_engine_cancel_freed(void);
bool lw_engine_has_freed(void);

/* Sleep until a request is pending, or until `stop` is set and lw_engine_wake() is called. */
void lw_engine_sleep(const atomic_bool *stop);
void lw_engine_wake(void);

#endif
