/* The bin split of a chain or ring, and the joining of a chain's ends, which is one too.
 *
 * The scan form counts all bins at once. The radix form splits on a few bits of the bin, and then
 * splits the result on the next few, so its arrays stay short however many bins there are.
 */
#include "ring/bin_counts.h"
#include "ring/ring.h"

enum { RADIX_BITS = 6 };

typedef struct {
    int bins;
    int bin;   /* where the caller is entered, or negative */
    int asked; /* the bin in which it wants a place, or negative */
    lw_place place;
} request;

typedef struct {
    lw_phase phase;
    request *request;
    lw_bin_count *own, *seen;
} split;

static lw_next step(lw_task *task, void *state, int turn)
{
    split *s = state;
    request *r = s->request;
    if (turn == 0) {
        if (r->bin >= 0)
            s->own[r->bin] = (lw_bin_count){1, task->view->self};
        return lw_run(s, lw_count_bins(task, r->bins, s->own, s->seen), LW_MORE);
    }
    if (r->asked >= 0)
        lw_place_in_bin(&r->place, r->bins, r->asked, s->seen, task->view->self);
    return LW_DONE;
}

static lw_phase *begin(lw_task *task, void *args)
{
    request *r = args;
    return LW_PHASE(task, split, step, .request = r,
                    .own = lw_empty_bin_counts(task, (size_t)r->bins),
                    .seen = lw_empty_bin_counts(task, 2 * (size_t)r->bins));
}

/* Split on `bits` bits of the bin at a time; the call's view becomes the result. */
static int split_bin(lw_call *call, int bins, int bin, int bits, lwgrp_chain *out)
{
    const int most = bits == RADIX_BITS ? INT32_MAX : LWGRP_MAX_SCAN_BINS;
    if (!lw_live(call) || !lw_given(call, "out", out) || !lw_check_bins(call, bins, most))
        return lw_close_chain(call, out);

    const int64_t radix = (int64_t)1 << bits;
    int digits = bin < bins ? bin : -1;
    int64_t left = bins;
    do {
        request r = {.bins = (int)(left < radix ? left : radix)};
        r.bin = r.asked = digits < 0 ? -1 : (int)(digits % radix);
        if (lw_launch(call, &(lw_call_signature){.call = "split_bin", .bins = bins}, begin, &r,
                      sizeof r))
            lw_enter(call, &r.place);
        digits = (int)(digits / radix);
        left = (left + radix - 1) / radix;
    } while (lw_live(call) && left > 1);
    lw_report_bad_bin(&call->task.error, bins, bin);
    return lw_close_chain(call, out);
}

enum { ALL_BITS = 31 };

int lwgrp_chain_split_bin_scan(int bins, int bin, const lwgrp_chain *in, lwgrp_chain *out)
{
    lw_call call;
    return split_bin(lw_on_chain(&call, __func__, in), bins, bin, ALL_BITS, out);
}

int lwgrp_ring_split_bin_scan(int bins, int bin, const lwgrp_ring *in, lwgrp_ring *out)
{
    lw_call call;
    return split_bin(lw_on_ring(&call, __func__, in), bins, bin, ALL_BITS, out);
}

int lwgrp_ring_split_bin_radix(int bins, int bin, const lwgrp_ring *in, lwgrp_ring *out)
{
    lw_call call;
    return split_bin(lw_on_ring(&call, __func__, in), bins, bin, RADIX_BITS, out);
}

int lwgrp_ring_split_bin(int bins, int bin, const lwgrp_ring *in, lwgrp_ring *out)
{
    lw_call call;
    lw_on_ring(&call, __func__, in);
    return split_bin(&call, bins, bin,
                     (size_t)bins <= lw_limit(LW_SPLIT_BINS) ? ALL_BITS : RADIX_BITS, out);
}

void lw_join_ends(lw_call *call)
{
    /* In a bin of just the two ends, each is the other's nearest member. */
    lw_view *view = &call->task.whole;
    const bool end = view->rank == 0 || view->rank == view->size - 1;
    request r = {.bins = 1, .bin = end ? 0 : -1, .asked = 0};
    if (!lw_launch(call, &(lw_call_signature){.call = "build_from_chain"}, begin, &r, sizeof r))
        return;
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
        if (lw_beyond(view, side) == 0)
            call->place.far[side][0] = r.place.far[lw_opposite(side)][0];
    view->wraps = true;
}
