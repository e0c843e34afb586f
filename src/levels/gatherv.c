/* Gatherv or scatterv in two levels, where the placement is regular.
 *
 * Short blocks travel as one *bundle* between the root and each other node's leader, which relays
 * them. Long blocks, and those of the root's own node, go straight. Only the root knows all sizes,
 * and it is the busiest member. So a *deputy* on its node tells each leader the sizes in its
 * bundle.
 *
 * A member with a long block exchanges an empty message with its leader. So if the root has another
 * size for it, that is an error and not a wait without end.
 *
 * Cost, for N nodes of n members with short blocks: N + n messages at the root, and not N * n.
 */
#include "coll/allgather/directory.h"
#include "levels/collectives.h"
#include "levels/subgroups.h"

/* The bytes that a leader relays for one member. */
typedef uint32_t relayed_size;

typedef struct {
    lw_phase phase;
    const lw_gather_args *a;
    int roots_node;
    int deputy;          /* a rank; the root's own if it is alone on its node */
    relayed_size *sizes; /* of all members by node; on a leader, of its own node's */
    char *bundles;
    lw_gather_args straight;
    lw_subgroups on;
} relay;

static size_t relayed(const relay *s, int node, size_t bytes)
{
    return node != s->roots_node && bytes <= lw_limit(LW_RELAYED_MOST) ? bytes : 0;
}

static size_t sum(const relayed_size sizes[], int count)
{
    size_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += sizes[i];
    return bytes;
}

static lw_peer member_at(const lw_task *task, const relay *s, int node, int local)
{
    return lw_member(task, lw_rank_of(&s->on.placement, (lw_position){node, local}));
}

static void move(lw_task *task, bool receives, lw_peer peer, char *packed, size_t bytes)
{
    if (receives)
        lw_recv(task, peer, packed, bytes);
    else
        lw_send(task, peer, packed, bytes);
}

/* On the root: note the sizes, and leave only the other blocks to go straight. */
static void plan_bundles(lw_task *task, relay *s)
{
    const lw_placement *placement = &s->on.placement;
    const int size = task->view->size;
    lw_layout *all = &s->straight.all;
    MPI_Count *counts = lw_alloc(task, (size_t)size * sizeof *counts);
    relayed_size *next = s->sizes = lw_alloc(task, (size_t)size * sizeof *s->sizes);
    for (int node = 0; next && node < placement->nodes; node++) {
        for (int local = 0; local < lw_members_on(placement, size, node); local++, next++) {
            const int rank = lw_rank_of(placement, (lw_position){node, local});
            const MPI_Count count = lw_block_count(all, rank);
            *next = (relayed_size)relayed(s, node, (size_t)count * all->type.size);
            counts[rank] = *next > 0 ? 0 : count;
        }
    }
    all->arrays.counts = NULL;
    all->arrays.wide_counts = counts;
    s->bundles = next ? lw_alloc(task, sum(s->sizes, size)) : NULL;
}

/* On the root: copy between the bundles and the caller's buffer. */
static void copy_bundles(lw_task *task, const relay *s)
{
    const lw_placement *placement = &s->on.placement;
    const relayed_size *next = s->sizes;
    char *packed = s->bundles;
    for (int node = 0; node < placement->nodes; node++) {
        for (int local = 0; local < lw_members_on(placement, task->view->size, node); local++) {
            const lw_data block = lw_block_of(&task->error, &s->a->all,
                                              lw_rank_of(placement, (lw_position){node, local}));
            if (*next > 0 && s->a->gathers)
                lw_unpack(task, &block, packed);
            else if (*next > 0)
                lw_pack(task, packed, &block);
            packed += *next++;
        }
    }
}

static void tell_leaders(lw_task *task, const relay *s)
{
    const relayed_size *sizes = s->sizes;
    for (int node = 0; node < s->on.placement.nodes; node++) {
        const int members = lw_members_on(&s->on.placement, task->view->size, node);
        if (node != s->roots_node)
            lw_send(task, member_at(task, s, node, 0), sizes, (size_t)members * sizeof *sizes);
        sizes += members;
    }
}

static void exchange_with_leaders(lw_task *task, const relay *s)
{
    const relayed_size *sizes = s->sizes;
    char *bundle = s->bundles;
    for (int node = 0; node < s->on.placement.nodes; node++) {
        const int members = lw_members_on(&s->on.placement, task->view->size, node);
        const size_t bytes = sum(sizes, members);
        if (bytes > 0)
            move(task, s->a->gathers, member_at(task, s, node, 0), bundle, bytes);
        sizes += members;
        bundle += bytes;
    }
}

static void hear_sizes(lw_task *task, relay *s, int from, int members)
{
    const size_t bytes = (size_t)members * sizeof *s->sizes;
    s->sizes = lw_alloc(task, bytes);
    lw_recv(task, lw_member(task, from), s->sizes, bytes);
}

static lw_next deputy_step(lw_task *task, void *state, int turn)
{
    relay *s = state;
    if (turn == 0)
        hear_sizes(task, s, s->a->root, task->view->size);
    else
        tell_leaders(task, s);
    return turn == 0 ? LW_MORE : LW_DONE;
}

static lw_next root_step(lw_task *task, void *state, int turn)
{
    relay *s = state;
    if (turn > 0) {
        if (s->a->gathers)
            copy_bundles(task, s);
        return LW_DONE;
    }
    plan_bundles(task, s);
    if (lw_failed(task))
        return LW_DONE;
    if (s->deputy == s->a->root)
        tell_leaders(task, s);
    else
        lw_send(task, lw_member(task, s->deputy), s->sizes,
                (size_t)task->view->size * sizeof *s->sizes);
    if (!s->a->gathers)
        copy_bundles(task, s);
    exchange_with_leaders(task, s);
    return LW_MORE;
}

static void exchange_with_members(lw_task *task, const relay *s)
{
    const lw_gather_args *a = s->a;
    const size_t own = relayed(s, s->on.own.node, lw_bytes(&a->own));
    char *packed = s->bundles + s->sizes[0];
    for (int local = 1; local < s->on.node.size; packed += s->sizes[local++])
        move(task, a->gathers, member_at(task, s, s->on.own.node, local), packed, s->sizes[local]);
    if (own != s->sizes[0])
        lw_record(&task->error,
                  (own > s->sizes[0]) == a->gathers ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
                  "rank %d has a block of %zu bytes, but the root's counts give it another size",
                  task->view->rank, lw_bytes(&a->own));
    else if (own > 0 && a->gathers)
        lw_pack(task, s->bundles, &a->own);
    else if (own > 0)
        lw_unpack(task, &a->own, s->bundles);
}

enum { HEAR_SIZES, COLLECT_BUNDLE, PASS_BUNDLE_ON };

static lw_next leader_step(lw_task *task, void *state, int stage)
{
    relay *s = state;
    const lw_peer root = lw_member(task, s->a->root);
    const int members = s->on.node.size;
    if (stage == HEAR_SIZES) {
        hear_sizes(task, s, s->deputy, members);
        return LW_MORE;
    }
    const size_t bytes = sum(s->sizes, members);
    if (stage == COLLECT_BUNDLE && !(s->bundles = lw_alloc(task, bytes)))
        return LW_DONE;
    if ((stage == COLLECT_BUNDLE) == s->a->gathers)
        exchange_with_members(task, s);
    else if (bytes > 0)
        move(task, !s->a->gathers, root, s->bundles, bytes);
    return stage == COLLECT_BUNDLE ? LW_MORE : LW_DONE;
}

static lw_next member_step(lw_task *task, void *state, int turn)
{
    relay *s = state;
    const lw_gather_args *a = s->a;
    const lw_peer leader = member_at(task, s, s->on.own.node, 0);
    const bool is_short = relayed(s, s->on.own.node, lw_bytes(&a->own)) > 0;
    (void)turn;
    if (!is_short)
        move(task, !a->gathers, leader, NULL, 0);
    /* A long block need not wait for the empty message. */
    (a->gathers ? lw_send_data : lw_recv_data)(task, is_short ? leader : lw_member(task, a->root),
                                               &a->own);
    s->straight.own.count = 0;
    return LW_DONE;
}

typedef struct {
    lw_phase phase;
    relay *relay;
} stages;

enum { RELAY_THROUGH_LEADERS, MOVE_THE_REST_STRAIGHT };

static lw_next step(lw_task *task, void *state, int stage)
{
    relay *s = ((stages *)state)->relay;
    const lw_subgroups *on = &s->on;
    if (stage == MOVE_THE_REST_STRAIGHT || !lw_is_regular(&on->placement))
        return lw_run(state, lw_gather_or_scatter_direct(task, &s->straight), LW_DONE);

    const lw_position root = lw_position_of(&on->placement, s->a->root);
    const int on_roots_node = lw_members_on(&on->placement, task->view->size, root.node);
    s->roots_node = root.node;
    s->deputy = lw_rank_of(&on->placement,
                           (lw_position){root.node, lw_wrap(root.local - 1, on_roots_node)});
    if (relayed(s, on->own.node, lw_bytes(&s->a->own)) > 0)
        s->straight.own.count = 0;
    if (task->view->rank == s->a->root)
        s->phase.step = root_step;
    else if (task->view->rank == s->deputy)
        s->phase.step = deputy_step;
    else if (on->own.node != s->roots_node)
        s->phase.step = on->own.local == 0 ? leader_step : member_step;
    return lw_run(state, lw_with_directory(task, s->phase.step ? &s->phase : NULL), LW_MORE);
}

lw_phase *lw_gather_or_scatter_through_leaders(lw_task *task, const lw_gather_args *a)
{
    relay *s = LW_PHASE(task, relay, NULL, .a = a, .straight = *a);
    return s ? lw_with_subgroups(task, &s->on, 0, LW_PHASE(task, stages, step, .relay = s)) : NULL;
}
