/* A small group gathers the node of every member. A larger one splits into nodes, and then into
 * lanes, which it orders by the ranks of the nodes' leaders. The members of a node know each
 * other's domains, so for those they need only a directory.
 *
 * Cost: one short allgather; or two splits, two bcasts on the node and one short allreduce.
 */
#include "levels/search.h"

#include "coll/allgather/allgather.h"
#include "coll/allgather/directory.h"
#include "coll/allreduce/allreduce.h"
#include "coll/bcast/bcast.h"
#include "levels/views.h"
#include "split/split.h"

typedef struct {
    lw_phase phase;
    lw_hierarchy *domains;
    lw_view node;
    lw_index index;
} listing;

static lw_next listing_step(lw_task *task, void *state, int turn)
{
    const lw_view *node = task->view;
    lw_resident *members = lw_alloc(task, (size_t)node->size * sizeof *members);
    void *scratch = lw_alloc(task, lw_bytes_to_list_hierarchy(node->size));
    (void)turn;
    if (!scratch)
        return LW_DONE;
    for (int rank = 0; rank < node->size; rank++)
        members[rank] = (lw_resident){.peer = lw_member(task, rank)};
    lw_domains_by_list(node->endpoint->node, members, node->size, node->rank, scratch,
                       ((listing *)state)->domains);
    return LW_DONE;
}

lw_phase *lw_search_for_domains(lw_task *task, lw_tiers *tiers)
{
    const lw_view *whole = task->view;
    lw_hierarchy *nodes = &tiers->of[LW_NODES];
    tiers->of[LW_DOMAINS].placement = lw_one_level(1);
    if (!lw_has_domains(whole->endpoint->node) ||
        (!lw_divides(nodes) && nodes->placement.nodes > 1))
        return NULL;
    listing *s = LW_PHASE(task, listing, listing_step, .domains = &tiers->of[LW_DOMAINS]);
    if (!s)
        return NULL;
    if (lw_divides(nodes)) {
        s->node = lw_view_of_subgroup(whole, nodes, LW_ON_NODE, &s->index);
        s->phase.view = &s->node;
    }
    lw_phase *phase = lw_with_directory(lw_on_view(task, s->phase.view), &s->phase);
    lw_on_view(task, whole);
    return phase;
}

typedef struct {
    lw_phase phase;
    lw_tiers *tiers;
    lw_resident own, *members;
} gathering;

static lw_next gathering_step(lw_task *task, void *state, int turn)
{
    gathering *s = state;
    const lw_view *view = task->view;
    if (turn == 0) {
        const lw_blocks blocks = lw_equal_blocks(view->size, sizeof s->own);
        s->members = lw_alloc(task, blocks.total);
        return lw_run(s, lw_allgather_brucks(task, &blocks, &s->own, s->members, LW_RADIX_4),
                      LW_MORE);
    }
    void *scratch = lw_alloc(task, lw_bytes_to_list_hierarchy(view->size));
    if (scratch)
        lw_tiers_by_list(view->endpoint->node, s->members, view->size, view->rank, scratch,
                         s->tiers);
    return LW_DONE;
}

typedef struct {
    lw_phase phase;
    lw_tiers *tiers;
    lw_hierarchy *hierarchy; /* the first of them */
    int node_id;
    lw_split_input input;
    lw_view node;
    lw_witness witness; /* the leader's, until the last stage */
    lw_evidence evidence;
    lw_fold largest;
    lw_reduce_args vector;
} splitting;

static lw_phase *split_into(lw_task *task, splitting *s, lw_subgroup which, int colour, int key)
{
    s->input =
        (lw_split_input){.record = {colour, key, task->view->self}, .algorithm = LW_COUNTING};
    return lw_split(task, &s->input, &s->hierarchy->places[which]);
}

static lw_phase *hear_from_leader(lw_task *task, splitting *s)
{
    return lw_bcast_tree(lw_on_view(task, &s->node), &s->witness, sizeof s->witness, 0,
                         LW_WIDE_TREE);
}

static lw_phase *add_up_evidence(lw_task *task, splitting *s)
{
    s->witness.rank = task->view->rank;
    s->witness.position.local = s->node.rank;
    s->hierarchy->own = s->witness.position;
    s->evidence = lw_evidence_of(&s->witness);
    s->largest = (lw_fold){.kernel = lw_kernels[LW_I32][LW_MAX], .commutes = true};
    char *evidence = (char *)&s->evidence;
    s->vector = (lw_reduce_args){
        .in = evidence, .out = evidence, .bytes = sizeof s->evidence, .fold = &s->largest};
    return lw_allreduce_recursive(task, &s->vector);
}

enum {
    SPLIT_INTO_NODES,
    TELL_NODE_ITS_FIRST_RANK,
    SPLIT_INTO_LANES,
    TELL_NODE_ITS_NUMBER,
    ADD_UP_IN_WHOLE_GROUP,
    CONCLUDE
};

static lw_next splitting_step(lw_task *task, void *state, int stage)
{
    splitting *s = state;
    lw_hierarchy *hierarchy = s->hierarchy;
    lw_place *lane = &hierarchy->places[LW_IN_LANE];
    switch (stage) {
    case SPLIT_INTO_NODES:
        return lw_run(s, split_into(task, s, LW_ON_NODE, s->node_id, 0), LW_MORE);
    case TELL_NODE_ITS_FIRST_RANK:
        s->node = lw_view_of(&hierarchy->places[LW_ON_NODE], task->view, task->view->self);
        s->witness = (lw_witness){.members = s->node.size, .first_rank = task->view->rank};
        return lw_run(s, hear_from_leader(task, s), LW_MORE);
    case SPLIT_INTO_LANES:
        return lw_run(s, split_into(task, s, LW_IN_LANE, s->node.rank, s->witness.first_rank),
                      LW_MORE);
    case TELL_NODE_ITS_NUMBER:
        s->witness.nodes = lane->size;
        s->witness.position.node = lane->rank;
        return lw_run(s, hear_from_leader(task, s), LW_MORE);
    case ADD_UP_IN_WHOLE_GROUP:
        return lw_run(s, add_up_evidence(task, s), LW_MORE);
    case CONCLUDE:
    default:
        hierarchy->placement = lw_placement_from(&s->evidence);
        if (hierarchy->own.local >= hierarchy->placement.fewest)
            lane->size = 0;
        hierarchy->places[LW_ON_NODE].known = lw_scales(s->node.size);
        lane->known = lw_scales(lane->size);
        return lw_run(s, lw_search_for_domains(task, s->tiers), LW_DONE);
    }
}

lw_phase *lw_search_for_tiers(lw_task *task, int node_id, size_t small, lw_tiers *tiers)
{
    if ((size_t)task->view->size <= small)
        return LW_PHASE(task, gathering, gathering_step, .tiers = tiers,
                        .own = {task->view->self, node_id});
    return LW_PHASE(task, splitting, splitting_step, .tiers = tiers,
                    .hierarchy = &tiers->of[LW_NODES], .node_id = node_id);
}
