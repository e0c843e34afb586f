/* A double exscan of (count, nearest member) for each bin, by doubling.
 *
 * Counts stop at the ends of a ring, but the search for the nearest member goes on round it. Each
 * message ends with the sender's far neighbour, which on a bare ring is the next round's peer.
 *
 * Cost: ceil(log2 P) rounds of two messages, each of 12 bytes a bin.
 */
#include "ring/bin_counts.h"

#include "sched/message.h"

typedef struct {
    lw_phase phase;
    size_t bins;
    const lw_bin_count *own;
    lw_bin_count *seen[2], *in[2], *out[2]; /* by the side that the counts tell of */
} scan;

static lw_bin_count join(lw_bin_count near, lw_bin_count far)
{
    return (lw_bin_count){near.count + far.count,
                          near.nearest.address != MPI_PROC_NULL ? near.nearest : far.nearest};
}

static void absorb(const lw_view *view, const scan *s, lw_side side, int scale)
{
    const bool wrapped = !lw_within(view, side, scale);
    for (size_t bin = 0; bin < s->bins; bin++) {
        const lw_bin_count far = {wrapped ? 0 : s->in[side][bin].count, s->in[side][bin].nearest};
        s->seen[side][bin] = join(s->seen[side][bin], far);
    }
    if (view->place && lw_reaches(view, side, scale + 1))
        view->place->far[side][scale + 1] = s->in[side][s->bins].nearest;
}

static void pass_on(lw_task *task, const scan *s, lw_side side, int scale)
{
    lw_bin_count *out = s->out[side];
    for (size_t bin = 0; bin < s->bins; bin++)
        out[bin] = join(s->own[bin], s->seen[side][bin]);
    out[s->bins] = (lw_bin_count){0};
    if (lw_reaches(task->view, side, scale))
        out[s->bins].nearest = lw_neighbour(task->view, side, scale);
    lw_send_to(task, lw_opposite(side), scale, out, (s->bins + 1) * sizeof *out);
}

static lw_next step(lw_task *task, void *state, int scale)
{
    const scan *s = state;
    const lw_view *view = task->view;
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
        if (scale > 0 && lw_reaches(view, side, scale - 1))
            absorb(view, s, side, scale - 1);
    if (scale == lw_scales(view->size))
        return LW_DONE;
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
        if (lw_reaches(view, side, scale))
            lw_recv_from(task, side, scale, s->in[side], (s->bins + 1) * sizeof(lw_bin_count));
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
        if (lw_reaches(view, lw_opposite(side), scale))
            pass_on(task, s, side, scale);
    return LW_MORE;
}

lw_bin_count *lw_empty_bin_counts(lw_task *task, size_t bins)
{
    lw_bin_count *counts = lw_alloc(task, bins * sizeof *counts);
    for (size_t bin = 0; counts && bin < bins; bin++)
        counts[bin] = (lw_bin_count){.nearest.address = MPI_PROC_NULL};
    return counts;
}

lw_phase *lw_count_bins(lw_task *task, int bins, const lw_bin_count *own, lw_bin_count *seen)
{
    const size_t length = (size_t)bins + 1;
    lw_bin_count *room = lw_alloc(task, 4 * length * sizeof *room);
    if (!room)
        return NULL;
    return LW_PHASE(task, scan, step, .bins = (size_t)bins, .own = own, .seen = {seen, seen + bins},
                    .in = {room, room + length}, .out = {room + 2 * length, room + 3 * length});
}

void lw_place_in_bin(lw_place *place, int bins, int bin, const lw_bin_count *seen, lw_peer self)
{
    const lw_bin_count lone = {0, self};
    const lw_bin_count left = join(seen[bin], lone);
    const lw_bin_count right = join(seen[bins + bin], lone);
    lw_place_between(place, left.count + 1 + right.count, left.count, left.nearest, right.nearest);
}
