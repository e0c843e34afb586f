/* Agreement by doubling in both directions.
 *
 * A verdict holds the lowest rank's signature, and those of the lowest rank that differs from it.
 * Merging verdicts is idempotent, so after ceil(log2 P) rounds all members have the same one. The
 * messages carry the next round's neighbours, so they are alike for every call on every kind of
 * group, which is what lets members that make different calls meet here.
 */
#include "check/agree.h"

#include "data/builtin.h"
#include "sched/message.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

enum { NOBODY = INT_MAX, TEXT = 240 };

typedef struct {
    int rank, address;
    char call[32];
    lw_call_signature signature; /* without its pointer */
} claim;

typedef struct {
    claim first, dissent;
    int complainer;
    char complaint[TEXT];
    lw_peer beyond; /* the sender's neighbour on its other side */
} verdict;

typedef struct {
    lw_phase phase;
    const char *complaint;
    lw_peer peers[2];
    verdict mine, out[2], in[2];
} agreement;

static const char *operation_name(int operation)
{
    if (operation < LW_OPERATORS)
        return lw_operator_name((lw_operator)operation);
    return operation == LW_USER_COMMUTING ? "a commutative user op" : "a non-commutative user op";
}

enum { CALL, ROOT, OPERATION, BINS, BYTES, COUNTS, ALGORITHM, ASPECTS };

static int first_difference(const claim *a, const claim *b)
{
    const bool same[ASPECTS] = {
        [CALL] = strcmp(a->call, b->call) == 0,
        [ROOT] = a->signature.root == b->signature.root,
        [OPERATION] = a->signature.operation == b->signature.operation,
        [BINS] = a->signature.bins == b->signature.bins,
        [BYTES] = a->signature.bytes == b->signature.bytes,
        [COUNTS] = a->signature.digest == b->signature.digest,
        [ALGORITHM] = a->signature.algorithm == b->signature.algorithm,
    };
    int aspect = 0;
    while (aspect < ASPECTS && same[aspect])
        aspect++;
    return aspect;
}

static void describe(char text[TEXT], const claim *c, int aspect)
{
    const int used = snprintf(text, TEXT, "rank %d (address %d) ", c->rank, c->address);
    const size_t room = TEXT - (size_t)used;
    text += used;
    if (aspect == CALL)
        snprintf(text, room, "calls %s", c->call);
    else if (aspect == ROOT)
        snprintf(text, room, "has root %d", c->signature.root);
    else if (aspect == OPERATION)
        snprintf(text, room, "has %s", operation_name(c->signature.operation));
    else if (aspect == BINS)
        snprintf(text, room, "has %d bins", c->signature.bins);
    else if (aspect == BYTES)
        snprintf(text, room, "has %" PRIu64 " bytes", c->signature.bytes);
    else if (aspect == COUNTS)
        snprintf(text, room, "has counts with checksum %" PRIx64, c->signature.digest);
    else
        snprintf(text, room, "uses %s", lw_algorithm_names[c->signature.algorithm]);
}

static void pronounce(lw_task *task, const verdict *v)
{
    static const char *const aspects[ASPECTS] = {"call", "root",   "operation", "bins",
                                                 "size", "counts", "algorithm"};
    if (v->dissent.rank != NOBODY) {
        const int aspect = first_difference(&v->first, &v->dissent);
        char texts[2][TEXT];
        describe(texts[0], &v->first, aspect);
        describe(texts[1], &v->dissent, aspect);
        lw_record(&task->error, MPI_ERR_OTHER,
                  "LWGRP_CHECK: members disagree on the %s: %s, but %s", aspects[aspect], texts[0],
                  texts[1]);
    } else if (v->complainer != NOBODY) {
        lw_record(&task->error, MPI_ERR_OTHER, "LWGRP_CHECK: %s", v->complaint);
    }
    task->all_stop = lw_failed(task);
}

static void merge(verdict *mine, const verdict *theirs)
{
    const claim claims[] = {mine->first, mine->dissent, theirs->first, theirs->dissent};
    if (theirs->first.rank < mine->first.rank)
        mine->first = theirs->first;
    mine->dissent.rank = NOBODY;
    for (int i = 0; i < 4; i++)
        if (claims[i].rank < mine->dissent.rank &&
            first_difference(&mine->first, &claims[i]) < ASPECTS)
            mine->dissent = claims[i];
    if (theirs->complainer < mine->complainer) {
        mine->complainer = theirs->complainer;
        memcpy(mine->complaint, theirs->complaint, TEXT);
    }
}

static lw_next step(lw_task *task, void *state, int level)
{
    agreement *s = state;
    const lw_view *view = task->view;
    if (level == 0 && *s->complaint) {
        s->mine.complainer = view->rank;
        snprintf(s->mine.complaint, TEXT, "%s", s->complaint);
    }
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++) {
        if (level == 0 && lw_within(view, side, 0)) {
            s->peers[side] = lw_neighbour(view, side, 0);
        } else if (level > 0 && lw_within(view, side, level - 1)) {
            merge(&s->mine, &s->in[side]);
            s->peers[side] = s->in[side].beyond;
        }
    }
    if (level == lw_levels(view->size)) {
        pronounce(task, &s->mine);
        return LW_DONE;
    }
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++) {
        if (lw_within(view, side, level)) {
            s->out[side] = s->mine;
            s->out[side].beyond = s->peers[lw_opposite(side)];
            lw_recv(task, s->peers[side], &s->in[side], sizeof(verdict));
            lw_send(task, s->peers[side], &s->out[side], sizeof(verdict));
        }
    }
    return LW_MORE;
}

lw_phase *lw_agree(lw_task *task, const lw_call_signature *signature, const char *complaint)
{
    verdict mine = {.first = {.rank = task->view->rank,
                              .address = task->view->self.address,
                              .signature = *signature},
                    .dissent.rank = NOBODY,
                    .complainer = NOBODY};
    snprintf(mine.first.call, sizeof mine.first.call, "%s", signature->call);
    mine.first.signature.call = NULL;
    return LW_PHASE(task, agreement, step, .complaint = complaint, .mine = mine);
}
