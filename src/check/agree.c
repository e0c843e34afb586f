/* Agreement by doubling in both directions.
 *
 * A report holds the lowest rank's signature and settings, and those of the lowest rank that
 * differs from it. Merging reports is idempotent, so after ceil(log2 P) rounds all members have the
 * same one. The messages carry the next round's neighbours. So they are alike for every call on
 * every kind of group, and members that make different calls can still meet here.
 *
 * After a disagreement, the two members spread their places as complaints, in two more passes.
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
    lw_call_signature signature; /* without its pointers */
    lw_tuning tuning;
    bool is_checking;
} statement;

typedef struct {
    statement first, different;
    int complainer;
    char complaint[TEXT];
    lw_peer beyond; /* the sender's neighbour on its other side */
} report;

typedef struct {
    lw_phase phase;
    const char *complaint;
    const lw_site *site;
    int pass, first_turn; /* of the pass */
    char places[2][TEXT];
    lw_peer peers[2];
    report mine, out[2], in[2];
} agreement;

static const char *operation_name(int operation)
{
    if (operation < LW_OPERATORS)
        return lw_operator_name((lw_operator)operation);
    return operation == LW_USER_COMMUTING ? "a commutative user op" : "a non-commutative user op";
}

/* Each forced algorithm and each threshold is an aspect of its own. */
enum {
    CALL,
    ROOT,
    OPERATION,
    BINS,
    BYTES,
    COUNTS,
    ALGORITHM,
    CHECKING,
    FIRST_FORCED,
    FIRST_THRESHOLD = FIRST_FORCED + LW_KINDS,
    ASPECTS = FIRST_THRESHOLD + LW_THRESHOLDS
};

static int first_difference(const statement *a, const statement *b)
{
    bool same[ASPECTS] = {
        [CALL] = strcmp(a->call, b->call) == 0,
        [ROOT] = a->signature.root == b->signature.root,
        [OPERATION] = a->signature.operation == b->signature.operation,
        [BINS] = a->signature.bins == b->signature.bins,
        [BYTES] = a->signature.bytes == b->signature.bytes,
        [COUNTS] = a->signature.digest == b->signature.digest,
        [ALGORITHM] = a->signature.algorithm == b->signature.algorithm,
        [CHECKING] = a->is_checking == b->is_checking,
    };
    for (lw_kind kind = 0; kind < LW_KINDS; kind++)
        same[FIRST_FORCED + kind] = a->tuning.forced[kind] == b->tuning.forced[kind];
    /* The members of a node settle the size of its memory among themselves, and the limit
     * of a wait is each member's own. */
    for (lw_threshold t = 0; t < LW_THRESHOLDS; t++)
        same[FIRST_THRESHOLD + t] =
            t == LW_SHARED || t == LW_STALL || a->tuning.thresholds[t] == b->tuning.thresholds[t];
    int aspect = 0;
    while (aspect < ASPECTS && same[aspect])
        aspect++;
    return aspect;
}

static void describe(char text[TEXT], const statement *c, int aspect)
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
    else if (aspect == ALGORITHM)
        snprintf(text, room, "uses %s", lw_algorithm_names[c->signature.algorithm]);
    else if (aspect == CHECKING)
        snprintf(text, room, "has LWGRP_CHECK=%d", c->is_checking);
    else if (aspect < FIRST_THRESHOLD)
        snprintf(text, room, "has %s=%s", lw_kinds[aspect - FIRST_FORCED].name,
                 lw_algorithm_names[c->tuning.forced[aspect - FIRST_FORCED]]);
    else if (lw_thresholds[aspect - FIRST_THRESHOLD].values)
        snprintf(text, room, "has %s=%s", lw_thresholds[aspect - FIRST_THRESHOLD].name,
                 lw_thresholds[aspect - FIRST_THRESHOLD]
                     .values[c->tuning.thresholds[aspect - FIRST_THRESHOLD]]);
    else
        snprintf(text, room, "has %s=%zu", lw_thresholds[aspect - FIRST_THRESHOLD].name,
                 c->tuning.thresholds[aspect - FIRST_THRESHOLD]);
}

static void fail_if_needed(lw_task *task, const agreement *s)
{
    const report *v = &s->mine;
    static const char *const aspects[FIRST_FORCED] = {"call", "root",   "operation", "bins",
                                                      "size", "counts", "algorithm", "checks"};
    if (v->different.rank != NOBODY) {
        const int aspect = first_difference(&v->first, &v->different);
        char texts[2][TEXT];
        describe(texts[0], &v->first, aspect);
        describe(texts[1], &v->different, aspect);
        lw_record(&task->error, MPI_ERR_OTHER, "%smembers disagree on the %s: %s%s, but %s%s",
                  v->first.is_checking ? "LWGRP_CHECK: " : "",
                  aspect < FIRST_FORCED ? aspects[aspect] : "settings of LWGRP_TUNE", texts[0],
                  s->places[0], texts[1], s->places[1]);
    } else if (v->complainer != NOBODY) {
        lw_record(&task->error, MPI_ERR_OTHER, "LWGRP_CHECK: %s", v->complaint);
    }
    task->all_stop = lw_failed(task);
}

static void merge(report *mine, const report *theirs)
{
    const statement statements[] = {mine->first, mine->different, theirs->first, theirs->different};
    if (theirs->first.rank < mine->first.rank)
        mine->first = theirs->first;
    mine->different.rank = NOBODY;
    for (int i = 0; i < 4; i++)
        if (statements[i].rank < mine->different.rank &&
            first_difference(&mine->first, &statements[i]) < ASPECTS)
            mine->different = statements[i];
    if (theirs->complainer < mine->complainer) {
        mine->complainer = theirs->complainer;
        memcpy(mine->complaint, theirs->complaint, TEXT);
    }
}

/* Returns whether another pass has begun. */
static bool begin_next_pass(const lw_view *view, agreement *s)
{
    report *mine = &s->mine;
    if (mine->different.rank == NOBODY || !mine->first.is_checking || !mine->different.is_checking)
        return false;
    if (s->pass > 0)
        memcpy(s->places[s->pass - 1], mine->complaint, TEXT);
    if (s->pass == 2)
        return false;
    const statement *named = s->pass++ == 0 ? &mine->first : &mine->different;
    const lw_text place = lw_empty_text(mine->complaint, TEXT);
    mine->complainer = view->rank == named->rank ? view->rank : NOBODY;
    if (mine->complainer != NOBODY && s->site) {
        lw_add_text(place, " ");
        lw_name_callers(place, &s->site->callers, LW_UP_TO_A_LINE);
    }
    return true;
}

static void take_in_round(const lw_view *view, agreement *s, int scale)
{
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++) {
        if (scale == 0 && lw_within(view, side, 0)) {
            s->peers[side] = lw_neighbour(view, side, 0);
        } else if (scale > 0 && lw_within(view, side, scale - 1)) {
            merge(&s->mine, &s->in[side]);
            s->peers[side] = s->in[side].beyond;
        }
    }
}

static lw_next step(lw_task *task, void *state, int turn)
{
    agreement *s = state;
    const lw_view *view = task->view;
    if (turn == 0 && *s->complaint) {
        s->mine.complainer = view->rank;
        snprintf(s->mine.complaint, TEXT, "%s", s->complaint);
    }
    const int scale = turn - s->first_turn;
    take_in_round(view, s, scale);
    if (scale == lw_scales(view->size) && begin_next_pass(view, s)) {
        s->first_turn = turn + 1;
        return LW_MORE;
    }
    if (scale == lw_scales(view->size)) {
        fail_if_needed(task, s);
        return LW_DONE;
    }
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++) {
        if (lw_within(view, side, scale)) {
            s->out[side] = s->mine;
            s->out[side].beyond = s->peers[lw_opposite(side)];
            lw_recv(task, s->peers[side], &s->in[side], sizeof(report));
            lw_send(task, s->peers[side], &s->out[side], sizeof(report));
        }
    }
    return LW_MORE;
}

lw_phase *lw_agree(lw_task *task, const lw_call_signature *signature, const char *complaint)
{
    report mine = {.first = {.rank = task->view->rank,
                             .address = task->view->self.address,
                             .signature = *signature,
                             .tuning = lw_tuned,
                             .is_checking = lw_checking},
                   .different.rank = NOBODY,
                   .complainer = NOBODY};
    snprintf(mine.first.call, sizeof mine.first.call, "%s", signature->call);
    mine.first.signature.call = NULL;
    mine.first.signature.site = NULL;
    return LW_PHASE(task, agreement, step, .complaint = complaint, .site = signature->site,
                    .mine = mine);
}
