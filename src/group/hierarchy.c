#include "group/hierarchy.h"

#include <string.h>

typedef struct {
    lw_placement placement;
    lw_position own;
    int on_node; /* members */
} stored_tier;

struct lw_stored_tiers {
    stored_tier of[LW_TIERS];
    lw_peer far[]; /* by tier, subgroup, side and scale */
};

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
        place->known = lw_scales(place->size);
    }
}

lw_stored_tiers *lw_store_tiers(lw_error *error, const lw_tiers *tiers)
{
    size_t scales = 0;
    for (const lw_hierarchy *h = tiers->of; h < tiers->of + LW_TIERS; h++)
        scales += lw_divides(h) ? (size_t)(h->places[0].known + h->places[1].known) : 0;
    lw_stored_tiers *stored = lw_malloc(error, sizeof *stored + 2 * scales * sizeof(lw_peer));
    if (!stored)
        return NULL;
    lw_peer *next = stored->far;
    for (lw_tier tier = LW_NODES; tier < LW_TIERS; tier++) {
        const lw_hierarchy *h = &tiers->of[tier];
        stored->of[tier].placement = h->placement;
        if (!lw_divides(h))
            continue;
        stored->of[tier].own = h->own;
        stored->of[tier].on_node = h->places[LW_ON_NODE].size;
        for (const lw_place *place = h->places; place < h->places + 2; place++)
            for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++, next += place->known)
                memcpy(next, place->far[side], (size_t)place->known * sizeof *next);
    }
    return stored;
}

void lw_load_tiers(const lw_stored_tiers *stored, lw_tiers *tiers)
{
    const lw_peer *next = stored->far;
    for (lw_tier tier = LW_NODES; tier < LW_TIERS; tier++) {
        lw_hierarchy *h = &tiers->of[tier];
        h->placement = stored->of[tier].placement;
        if (!lw_divides(h))
            continue;
        h->own = stored->of[tier].own;
        size_places(h, stored->of[tier].on_node);
        for (lw_place *place = h->places; place < h->places + 2; place++)
            for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++, next += place->known)
                memcpy(place->far[side], next, (size_t)place->known * sizeof *next);
    }
}

const lw_placement *lw_stored_placement(const lw_stored_tiers *stored)
{
    return &stored->of[LW_NODES].placement;
}

/* The member of a given rank in one of the caller's subgroups. */
typedef lw_peer member_finder(const void *source, const lw_hierarchy *hierarchy, lw_subgroup which,
                              int rank);

static void find_neighbours(lw_hierarchy *hierarchy, member_finder *find, const void *source)
{
    for (lw_subgroup which = LW_ON_NODE; which <= LW_IN_LANE; which++) {
        lw_place *place = &hierarchy->places[which];
        for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
            for (int scale = 0; scale < place->known; scale++)
                place->far[side][scale] = find(source, hierarchy, which,
                                               lw_rank_at(place->rank, place->size, side, scale));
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
    if (!lw_divides(hierarchy))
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
    return (INTS_A_MEMBER * (size_t)size + ((size_t)2 << lw_scales(size))) * sizeof(int);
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
                      lw_scales(size) + 1};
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

static void list_hierarchy(const lw_resident members[], int size, int rank, void *scratch,
                           lw_hierarchy *hierarchy)
{
    int on_first_node = 1;
    while (on_first_node < size && members[on_first_node].node_id == members[0].node_id)
        on_first_node++;
    if (on_first_node == size) {
        hierarchy->placement = lw_one_level(1);
        return;
    }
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

void lw_domains_by_list(lw_node *node, lw_resident members[], int size, int rank, void *scratch,
                        lw_hierarchy *domains)
{
    domains->placement = lw_one_level(1);
    if (!lw_has_domains(node))
        return;
    const int own_node = members[rank].node_id;
    int on_node = 0;
    int local = 0;
    for (int other = 0; other < size; other++) {
        const lw_peer peer = members[other].peer;
        if (other == rank)
            local = on_node;
        if (members[other].node_id == own_node)
            members[on_node++] = (lw_resident){peer, lw_domain_at(node, peer.address)};
    }
    list_hierarchy(members, on_node, local, scratch, domains);
}

void lw_tiers_by_list(lw_node *node, lw_resident members[], int size, int rank, void *scratch,
                      lw_tiers *tiers)
{
    list_hierarchy(members, size, rank, scratch, &tiers->of[LW_NODES]);
    lw_domains_by_list(node, members, size, rank, scratch, &tiers->of[LW_DOMAINS]);
}
