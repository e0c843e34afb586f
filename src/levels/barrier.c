/* Barrier in two levels: only the leaders send between nodes.
 *
 * Cost, for N nodes of n members: log4 N rounds between nodes, and twice log4 n on each.
 */
#include "coll/barrier/barrier.h"
#include "levels/collectives.h"
#include "levels/lanes.h"

/* On the node, it is a reduce and a bcast of one byte that means nothing. */
typedef struct {
    lw_phase phase;
    char token;
    lw_subgroups on;
} barrier;

static void fold_nothing(void *out, const void *left, const void *right, size_t bytes)
{
    (void)left, (void)right;
    memset(out, 0, bytes);
}

enum { ARRIVE_ON_NODE, WAIT_AMONG_LEADERS, RELEASE_ON_NODE };

static lw_next step(lw_task *task, void *state, int stage)
{
    static const lw_fold nothing = {
        .kernel = fold_nothing, .type.size = 1, .commutes = true, .streams = true};
    barrier *s = state;
    const lw_subgroups *on = &s->on;
    const lw_parts on_leader = lw_all_on(0, 1);
    const lw_reduce_args vector = {.in = &s->token, .bytes = 1, .fold = &nothing};
    switch (stage) {
    case ARRIVE_ON_NODE:
        if (!lw_has_two_levels(on))
            return lw_run(s, lw_barrier_dissemination(task, LW_RADIX_4), LW_DONE);
        return lw_run(s, lw_reduce_into_lanes(lw_on_node(task, on), &vector, &on_leader, &s->token),
                      LW_MORE);
    case WAIT_AMONG_LEADERS:
        if (on->own.local > 0)
            return LW_MORE;
        return lw_run(s, lw_barrier_dissemination(lw_in_lane(task, &s->on, 1), LW_RADIX_4),
                      LW_MORE);
    case RELEASE_ON_NODE:
    default:
        return lw_run(s, lw_bcast_on_node(lw_on_node(task, on), &s->token, 1, 0), LW_DONE);
    }
}

lw_phase *lw_barrier_by_levels(lw_task *task)
{
    barrier *s = LW_PHASE(task, barrier, step, .token = 0);
    return s ? lw_with_subgroups(task, &s->on, 0, &s->phase) : NULL;
}
