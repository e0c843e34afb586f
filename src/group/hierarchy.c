#include "group/hierarchy.h"

#include <stdlib.h>
#include <string.h>

struct lw_stored_hierarchy {
    lw_peer *members[2];
    lw_placement placement;
    lw_position own;
    int on_node;   /* members */
    lw_peer far[]; /* by subgroup, side and level */
};

static bool has_two_levels(const lw_hierarchy *hierarchy)
{
    return hierarchy->placement.order != LW_ONE_LEVEL;
}

/* Set all but the far neighbours of both places. */
static void size_places(lw_hierarchy *hierarchy, int on_node)
{
    const lw_position own = hierarchy->own;
    const bool in_lane = own.local < hierarchy->placement.fewest;
    const int sizes[] = {on_node, in_lane ? hierarchy->placement.nodes : 0};
    for (lw_subgroup which = LW_ON_NODE; which <= LW_IN_LANE; which++) {
        lw_place *place = &hierarchy->places[which];
        place->size = sizes[which];
        place->rank = which == LW_ON_NODE ? own.local : own.node;
        place->known = lw_levels(place->size);
    }
}

lw_stored_hierarchy *lw_store_hierarchy(lw_error *error, const lw_hierarchy *hierarchy)
{
    const lw_place *places = hierarchy->places;
    const int levels = has_two_levels(hierarchy) ? places[0].known + places[1].known : 0;
    lw_stored_hierarchy *stored =
        lw_malloc(error, sizeof *stored + 2 * (size_t)levels * sizeof(lw_peer));
    if (!stored)
        return NULL;
    *stored = (lw_stored_hierarchy){.placement.order = LW_ONE_LEVEL};
    if (!has_two_levels(hierarchy))
        return stored;
    stored->placement = hierarchy->placement;
    stored->own = hierarchy->own;
    stored->on_node = places[LW_ON_NODE].size;
    lw_peer *next = stored->far;
    for (const lw_place *place = places; place < places + 2; place++)
        for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++, next += place->known)
            memcpy(next, place->far[side], (size_t)place->known * sizeof *next);
    return stored;
}

void lw_load_hierarchy(const lw_stored_hierarchy *stored, lw_hierarchy *hierarchy)
{
    hierarchy->placement = stored->placement;
    if (!has_two_levels(hierarchy))
        return;
    hierarchy->own = stored->own;
    size_places(hierarchy, stored->on_node);
    const lw_peer *next = stored->far;
    for (lw_place *place = hierarchy->places; place < hierarchy->places + 2; place++)
        for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++, next += place->known)
            memcpy(place->far[side], next, (size_t)place->known * sizeof *next);
}

void lw_free_hierarchy(lw_stored_hierarchy *stored)
{
    free(stored->members[LW_ON_NODE]);
    free(stored->members[LW_IN_LANE]);
    free(stored);
}

lw_peer **lw_kept_members(lw_stored_hierarchy *stored, lw_subgroup which)
{
    return &stored->members[which];
}

/* The member of a given rank in one of the caller's subgroups. */
typedef lw_peer member_finder(const void *source, const lw_hierarchy *hierarchy, lw_subgroup which,
                              int rank);

static void find_neighbours(lw_hierarchy *hierarchy, member_finder *find, const void *source)
{
    for (lw_subgroup which = LW_ON_NODE; which <= LW_IN_LANE; which++) {
        lw_place *place = &hierarchy->places[which];
        for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
            for (int level = 0; level < place->known; level++)
                place->far[side][level] = find(source, hierarchy, which,
                                               lw_rank_at(place->rank, place->size, side, level));
    }
}

static lw_peer find_by_index(const void *source, const lw_hierarchy *hierarchy, lw_subgroup which,
                             int rank)
{
    const lw_view *view = source;
    const lw_position own = hierarchy->own;
    const lw_position at =
        which == LW_ON_NODE ? (lw_position){own.node, rank} : (lw_position){rank, own.local};
    return (lw_peer){lw_index_address(view->index, lw_rank_of(&hierarchy->placement, at)),
                     view->self.channel};
}

void lw_hierarchy_by_arithmetic(const lw_view *view, lw_hierarchy *hierarchy)
{
    if (!has_two_levels(hierarchy))
        return;
    hierarchy->own = lw_position_of(&hierarchy->placement, view->rank);
    size_places(hierarchy, lw_members_on(&hierarchy->placement, view->size, hierarchy->own.node));
    find_neighbours(hierarchy, find_by_index, view);
}

/* A list of all members while it is sorted into nodes. */
typedef struct {
    const lw_resident *members;
    lw_position *positions;   /* by rank */
    int *first_ranks, *sizes; /* by node */
    int *ranks[2];            /* in the group, by subgroup and by rank in that */
    int *table;               /* from a hash of a node's id to its number, or -1 */
    int table_bits;
} census;

enum { INTS_A_MEMBER = 6 };

size_t lw_bytes_to_list_hierarchy(int size)
{
    return (INTS_A_MEMBER * (size_t)size + ((size_t)2 << lw_levels(size))) * sizeof(int);
}

static census empty_census(const lw_resident members[], int size, void *scratch)
{
    int *ints = scratch;
    const size_t n = (size_t)size;
    const census c = {members,
                      scratch,
                      ints + 2 * n,
                      ints + 3 * n,
                      {ints + 4 * n, ints + 5 * n},
                      ints + INTS_A_MEMBER * n,
                      lw_levels(size) + 1};
    memset(c.table, -1, sizeof(int) << c.table_bits);
    return c;
}

/* Find each member's position. Returns how many nodes there are. */
static int count_nodes(const census *c, int size)
{
    const size_t mask = ((size_t)1 << c->table_bits) - 1;
    int nodes = 0;
    for (int rank = 0; rank < size; rank++) {
        const int id = c->members[rank].node_id;
        size_t slot = (uint64_t)id * 0x9e3779b97f4a7c15U >> (64 - c->table_bits);
        while (c->table[slot] >= 0 && c->members[c->first_ranks[c->table[slot]]].node_id != id)
            slot = (slot + 1) & mask;
        if (c->table[slot] < 0) {
            c->first_ranks[nodes] = rank;
            c->sizes[nodes] = 0;
            c->table[slot] = nodes++;
        }
        c->positions[rank] = (lw_position){c->table[slot], c->sizes[c->table[slot]]++};
    }
    return nodes;
}

static lw_peer find_by_census(const void *source, const lw_hierarchy *hierarchy, lw_subgroup which,
                              int rank)
{
    const census *c = source;
    (void)hierarchy;
    return c->members[c->ranks[which][rank]].peer;
}

void lw_hierarchy_by_list(const lw_resident members[], int size, int rank, void *scratch,
                          lw_hierarchy *hierarchy)
{
    const census c = empty_census(members, size, scratch);
    const int nodes = count_nodes(&c, size);
    const lw_position own = c.positions[rank];
    lw_evidence sum = {.minus_fewest = -INT32_MAX, .minus_fewest_between = -INT32_MAX};
    for (int other = 0; other < size; other++) {
        const lw_position at = c.positions[other];
        const lw_evidence evidence = lw_evidence_of(
            &(lw_witness){other, at, nodes, c.sizes[at.node], c.first_ranks[at.node]});
        lw_add_evidence(&sum, &evidence);
        if (at.node == own.node)
            c.ranks[LW_ON_NODE][at.local] = other;
        if (at.local == own.local)
            c.ranks[LW_IN_LANE][at.node] = other;
    }
    hierarchy->placement = lw_placement_from(&sum);
    hierarchy->own = own;
    size_places(hierarchy, c.sizes[own.node]);
    find_neighbours(hierarchy, find_by_census, &c);
}
