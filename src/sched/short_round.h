/* A *short round* has only a few short messages, which all go straight through MPI.
 *
 * A task that may block in MPI merely lists such messages during a step. If the round has no other,
 * they need no transfers: MPI gets them one after the other, and the task waits for them there.
 * Otherwise sched/message.c makes transfers of them after all, in their order.
 */
#ifndef LW_SCHED_SHORT_ROUND_H
#define LW_SCHED_SHORT_ROUND_H

#include "sched/outcome.h"

/* A round of radix 4 has this many. */
enum { LW_MOST_IN_SHORT_ROUND = 6 };

/* A message whose channel is its MPI tag. */
typedef struct lw_direct_message {
    void *buf;
    size_t bytes;
    MPI_Count count;
    MPI_Datatype type;
    lw_peer peer; /* the other member's address, and the receiver's channel */
    bool receives, takes_less;
    uint64_t number; /* among those that the task has posted */
    lw_follow_up then;
} lw_direct_message;

/* The handler of a family's communicator never changes. Any other is asked for once in a task. */
static inline bool lw_must_probe(lw_task *task)
{
    const lw_view *view = &task->whole;
    if (task->handler == LW_NO_HANDLER)
        task->handler = view->endpoint ? view->endpoint->handler : lw_handler_of(view->comm);
    return !lw_errors_end_job(task->handler, task->group ? &task->group->handler : NULL);
}

/* Run the listed messages to their end. Returns false, having done nothing, if a wait in MPI would
 * hold up something else, or if one of them must be a marker. */
bool lw_run_short_round(lw_task *task);

#endif
