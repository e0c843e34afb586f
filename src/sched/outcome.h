/* What a task does with a message that has ended: check it, and fold or unpack its data. */
#ifndef LW_SCHED_OUTCOME_H
#define LW_SCHED_OUTCOME_H

#include "sched/fold.h"
#include "sched/packing.h"

/* out = arrived op operand, or operand op arrived if the message is from the right. */
typedef struct {
    const lw_fold *fold;
    lw_side side;
    char *out;
    const char *operand; /* may be `out` */
    char *landing;       /* room for the message; may be `out`, unless that is in use */
} lw_folding;

/* What is left to do when a message has come. */
typedef struct {
    const lw_data *unpack_to; /* or NULL */
    lw_folding folding;       /* unless its fold is NULL */
} lw_follow_up;

static inline lw_follow_up *lw_no_follow_up(lw_follow_up *then)
{
    then->unpack_to = NULL;
    then->folding.fold = NULL;
    return then;
}

static inline void lw_do_follow_up(lw_task *task, const lw_follow_up *then, const void *arrived,
                                   size_t length)
{
    const lw_folding *f = &then->folding;
    if (f->fold)
        lw_combine_from(task, f->fold, f->side, f->out, f->operand, f->landing, length);
    else if (then->unpack_to)
        lw_unpack_into_room(task, then->unpack_to, arrived, length);
}

/* Record that a message has had the wrong length, or that MPI has given this result for it. */
__attribute__((cold)) void lw_refuse_length(lw_task *task, size_t length, size_t room, int address);
__attribute__((cold)) void lw_refuse_result(lw_task *task, int result, bool receives, size_t room,
                                            int address);

#endif
