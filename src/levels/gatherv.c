/* Gatherv and scatterv in two levels, where the placement is regular.
 *
 * The short blocks of another node travel as one *bundle* between the root and that node's leader.
 * Long blocks, and those of the root's own node, go straight. Only a block's sender knows its size,
 * since the receiver may have room to spare. So a bundle has an *entry* for each member:
 *
 *     | 8 | data | 0 | GOES_STRAIGHT | 4 | data |
 *
 * Cost, for N nodes of n members with short blocks: N + n messages at the root, and not N * n.
 */
#include "coll/allgather/directory.h"
#include "levels/collectives.h"
#include "levels/subgroups.h"

/* An entry begins with this, at any alignment. */
typedef uint32_t entry_size;

static const entry_size goes_straight = UINT32_MAX;

typedef struct {
    lw_phase phase;
    const lw_gather_args *a;
    int roots_node;
    char *entries;
    bool *relayed;       /* on the root, by rank */
    bool own_is_relayed; /* on the others */
    lw_gather_args straight;
    lw_subgroups on;
} relay;

static size_t longest_entry(void)
{
    return sizeof(entry_size) + lw_limit(LW_RELAYED_MOST);
}

static entry_size size_in(const char *entry)
{
    entry_size size = 0;
    memcpy(&size, entry, sizeof size);
    return size;
}

static size_t length_of(const char *entry)
{
    return sizeof(entry_size) + (size_in(entry) == goes_straight ? 0 : size_in(entry));
}

/* Returns whether the entry holds the block. */
static bool write_entry(lw_task *task, char *entry, const lw_data *block)
{
    const bool is_short = lw_bytes(block) <= lw_limit(LW_RELAYED_MOST);
    const entry_size size = is_short ? (entry_size)lw_bytes(block) : goes_straight;
    memcpy(entry, &size, sizeof size);
    if (is_short && size > 0)
        lw_pack(task, entry + sizeof size, block);
    return is_short;
}

/* Returns whether the entry held the block of that rank. */
static bool read_entry(lw_task *task, const char *entry, const lw_data *room, int rank)
{
    const entry_size size = size_in(entry);
    if (size == goes_straight)
        return false;
    if (size <= lw_bytes(room))
        lw_unpack_into_room(task, room, entry + sizeof size, size);
    else
        lw_record(&task->error, MPI_ERR_TRUNCATE,
                  "the block of rank %d has %u bytes, but there is room for only %zu; the members' "
                  "counts or datatypes differ, and LWGRP_CHECK=1 says how",
                  rank, (unsigned)size, lw_bytes(room));
    return true;
}

static int rank_at(const relay *s, int node, int local)
{
    return lw_rank_of(&s->on.placement, (lw_position){node, local});
}

static lw_peer member_at(const lw_task *task, const relay *s, int node, int local)
{
    return lw_member(task, rank_at(s, node, local));
}

/* How many entries a node's bundle has. The root's node has no bundle. */
static int entries_of(const lw_task *task, const relay *s, int node)
{
    return node == s->roots_node ? 0 : lw_members_on(&s->on.placement, task->view->size, node);
}

/* On the root: the most that a node's bundle can hold without overflowing a block. */
static size_t room_for_bundle(const lw_task *task, const relay *s, int node)
{
    const lw_layout *all = &s->a->all;
    size_t room = 0;
    for (int local = 0; local < entries_of(task, s, node); local++) {
        const size_t entry = sizeof(entry_size) +
                             (size_t)lw_block_count(all, rank_at(s, node, local)) * all->type.size;
        room += entry < longest_entry() ? entry : longest_entry();
    }
    return room;
}

static bool make_room_on_root(lw_task *task, relay *s)
{
    const size_t size = (size_t)task->view->size;
    size_t room = 0;
    for (int node = 0; node < s->on.placement.nodes; node++)
        room += room_for_bundle(task, s, node);
    s->entries = lw_alloc(task, room);
    s->straight.relayed = s->relayed = lw_alloc(task, size * sizeof *s->relayed);
    if (s->relayed)
        memset(s->relayed, false, size * sizeof *s->relayed);
    return s->relayed;
}

static lw_next gather_on_member(lw_task *task, void *state, int turn)
{
    relay *s = state;
    char *entry = lw_alloc(task, longest_entry());
    (void)turn;
    if (!entry)
        return LW_DONE;
    s->own_is_relayed = write_entry(task, entry, &s->a->own);
    lw_send(task, member_at(task, s, s->on.own.node, 0), entry, length_of(entry));
    return LW_DONE;
}

static lw_next gather_on_leader(lw_task *task, void *state, int turn)
{
    relay *s = state;
    const int members = s->on.node.size;
    if (turn == 0) {
        s->entries = lw_alloc(task, (size_t)members * longest_entry());
        for (int local = 1; s->entries && local < members; local++)
            lw_recv_up_to(task, member_at(task, s, s->on.own.node, local),
                          s->entries + (size_t)local * longest_entry(), longest_entry());
        return LW_MORE;
    }
    s->own_is_relayed = write_entry(task, s->entries, &s->a->own);
    size_t bytes = 0;
    for (int local = 0; local < members; local++) {
        const char *entry = s->entries + (size_t)local * longest_entry();
        const size_t length = length_of(entry);
        memmove(s->entries + bytes, entry, length);
        bytes += length;
    }
    lw_send(task, lw_member(task, s->a->root), s->entries, bytes);
    return LW_DONE;
}

static void read_bundle(lw_task *task, const relay *s, int node, const char *entry)
{
    for (int local = 0; local < entries_of(task, s, node) && !lw_failed(task); local++) {
        const int rank = rank_at(s, node, local);
        const lw_data room = lw_block_of(&task->error, &s->a->all, rank);
        s->relayed[rank] = read_entry(task, entry, &room, rank);
        entry += length_of(entry);
    }
}

static lw_next gather_on_root(lw_task *task, void *state, int turn)
{
    relay *s = state;
    if (turn == 0 && !make_room_on_root(task, s))
        return LW_DONE;
    char *bundle = s->entries;
    for (int node = 0; node < s->on.placement.nodes; node++) {
        const size_t room = room_for_bundle(task, s, node);
        if (turn > 0)
            read_bundle(task, s, node, bundle);
        else if (room > 0)
            lw_recv_up_to(task, member_at(task, s, node, 0), bundle, room);
        bundle += room;
    }
    return turn == 0 ? LW_MORE : LW_DONE;
}

static lw_next scatter_on_root(lw_task *task, void *state, int turn)
{
    relay *s = state;
    (void)turn;
    if (!make_room_on_root(task, s))
        return LW_DONE;
    char *entry = s->entries;
    for (int node = 0; node < s->on.placement.nodes; node++) {
        const char *bundle = entry;
        for (int local = 0; local < entries_of(task, s, node); local++) {
            const int rank = rank_at(s, node, local);
            const lw_data block = lw_block_of(&task->error, &s->a->all, rank);
            s->relayed[rank] = write_entry(task, entry, &block);
            entry += length_of(entry);
        }
        if (entry > bundle)
            lw_send(task, member_at(task, s, node, 0), bundle, (size_t)(entry - bundle));
    }
    return LW_DONE;
}

/* A leader gets its node's bundle from the root, and any other member its entry from the leader. */
static lw_next scatter_on_others(lw_task *task, void *state, int turn)
{
    relay *s = state;
    const bool leads = s->on.own.local == 0;
    const int entries = leads ? s->on.node.size : 1;
    if (turn == 0) {
        const size_t room = (size_t)entries * longest_entry();
        s->entries = lw_alloc(task, room);
        lw_recv_up_to(task,
                      leads ? lw_member(task, s->a->root) : member_at(task, s, s->on.own.node, 0),
                      s->entries, room);
        return LW_MORE;
    }
    const char *entry = s->entries;
    for (int local = 1; local < entries; local++) {
        entry += length_of(entry);
        lw_send(task, member_at(task, s, s->on.own.node, local), entry, length_of(entry));
    }
    s->own_is_relayed = read_entry(task, s->entries, &s->a->own, task->view->rank);
    return LW_DONE;
}

/* NULL for a member of the root's node, which has no part in the relay. */
static lw_step *step_of_caller(const lw_task *task, const relay *s)
{
    if (task->view->rank == s->a->root)
        return s->a->gathers ? gather_on_root : scatter_on_root;
    if (s->on.own.node == s->roots_node)
        return NULL;
    if (!s->a->gathers)
        return scatter_on_others;
    return s->on.own.local == 0 ? gather_on_leader : gather_on_member;
}

typedef struct {
    lw_phase phase;
    relay *relay;
} stages;

enum { RELAY_THROUGH_LEADERS, MOVE_THE_REST_STRAIGHT };

static lw_next step(lw_task *task, void *state, int stage)
{
    relay *s = ((stages *)state)->relay;
    if (stage == MOVE_THE_REST_STRAIGHT || !lw_is_regular(&s->on.placement))
        return lw_run(state,
                      s->own_is_relayed ? NULL : lw_gather_or_scatter_direct(task, &s->straight),
                      LW_DONE);
    s->roots_node = lw_position_of(&s->on.placement, s->a->root).node;
    s->phase.step = step_of_caller(task, s);
    return lw_run(state, lw_with_directory(task, s->phase.step ? &s->phase : NULL), LW_MORE);
}

lw_phase *lw_gather_or_scatter_through_leaders(lw_task *task, const lw_gather_args *a)
{
    relay *s = LW_PHASE(task, relay, NULL, .a = a, .straight = *a);
    return s ? lw_with_nodes(task, &s->on, LW_PHASE(task, stages, step, .relay = s)) : NULL;
}
