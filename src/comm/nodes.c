/* The members with equal host names and LWGRP_NODE form a node. MPI_Comm_split_type would cost a
 * context, and some builds of MPI put every process alone with it.
 *
 * A node shares memory only if every one of its members has mapped it.
 *
 * Cost: a split by strings, three allgathers on the node, and one short allreduce. If there are
 * two levels, also the search for the root's.
 */
#include "comm/nodes.h"

#include "coll/allgather/allgather.h"
#include "coll/allreduce/allreduce.h"
#include "comm/domain.h"
#include "comm/node_summary.h"
#include "levels/search.h"
#include "split/split.h"
#include "transport/shared/pull.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* Aliases cost a second communicator, and MPI has few. */
enum { MOST_FAMILIES_WITH_ALIASES = 16 };

/* What each member tells the others of its node. */
typedef struct {
    int address;
    int obstacle; /* to sharing, as in lw_node_summary */
    size_t budget;
    uint64_t domain;
    lw_segment_name name;
    lw_pull_source first_bits; /* where the member keeps those of its name */
    bool can_pull;             /* from the members before and after it */
} proposal;

typedef struct {
    lw_split_input input;
    lw_place place;
    lw_view members; /* of the caller's node */
    proposal own, *all;
    lw_segment segment;
    lw_node *node;
    int node_id;
    lw_node_summary summary;
    lw_reduce_args summing;
    lw_tiers *tiers;
    lw_error late; /* is reported only at the end, so that the other members can finish */
} set_up;

typedef struct {
    lw_phase phase;
    set_up *s;
} stages;

static lw_phase *tell_the_node(lw_task *task, set_up *s)
{
    const lw_blocks blocks = lw_equal_blocks(s->members.size, sizeof s->own);
    const lw_block_buffer all = lw_whole_buffer(&blocks, s->all);
    return lw_allgather_along(lw_on_view(task, &s->members), &all,
                              (lw_line){s->members.rank, 0, LW_RADIX_4}, &s->own, LW_NO_HOLDER);
}

static void propose(lw_task *task, set_up *s)
{
    s->members = lw_view_of(&s->place, task->view, task->view->self);
    const int size = s->members.size;
    s->all = lw_alloc(task, (size_t)size * sizeof *s->all);
    s->own = (proposal){.address = task->view->self.address, .budget = lw_limit(LW_SHARED)};
    const uintptr_t bits = (uintptr_t)s->own.name.bits;
    s->own.first_bits = (lw_pull_source){lw_own_process(), bits, bits};
    if (LW_UNDER_SIMGRID)
        s->own.obstacle = LW_SIMULATED;
    else if (size == 1)
        s->own.obstacle = LW_ALONE;
    else if (!lw_is_enough_to_share(s->own.budget, size))
        s->own.obstacle = s->own.budget == 0 ? LW_TURNED_OFF : LW_BUDGET_TOO_SMALL;
    else
        s->node = lw_node_new(&s->late, size, s->members.rank);
    if (s->late.code != LWGRP_SUCCESS)
        s->own.obstacle = ENOMEM;
    if (!s->node)
        return;
    s->own.domain = lw_own_domain();
    s->own.obstacle = s->members.rank == 0 ? lw_segment_create(&s->segment, &s->own.name)
                                           : lw_segment_listen(&s->segment, &s->own.name);
}

/* The first member that cannot share, or NULL. */
static const proposal *objector(const set_up *s)
{
    for (int member = 0; member < s->members.size; member++)
        if (s->all[member].obstacle != 0)
            return &s->all[member];
    return NULL;
}

static void hand_out_segment(set_up *s)
{
    for (int member = 1; member < s->members.size && s->own.obstacle == 0; member++)
        s->own.obstacle = lw_segment_send(&s->segment, &s->all[member].name);
}

/* The other member is still in this call, since it has yet to hear from the caller. */
static bool can_pull_from(const set_up *s, int offset)
{
    const proposal *other = &s->all[lw_wrap(s->members.rank + offset, s->members.size)];
    uint64_t bits = 0;
    return lw_pull(&bits, sizeof bits, other->first_bits, other->name.bits[0]) == LW_PULLED;
}

/* If any member has no domain, the whole node is one. */
static void assign_domains(const set_up *s)
{
    bool all_have_one = true;
    for (int member = 0; member < s->members.size; member++)
        all_have_one &= s->all[member].domain != LW_NO_DOMAIN;
    for (int member = 0; member < s->members.size; member++) {
        const proposal *first = s->all;
        while (all_have_one && first->domain != s->all[member].domain)
            first++;
        s->node->pipes[member].domain = first->address;
    }
}

static void attach(set_up *s)
{
    if (s->members.rank > 0)
        s->own.obstacle = lw_segment_take(&s->segment, &s->all[0].name);
    if (s->own.obstacle != 0)
        return;
    size_t budget = s->own.budget;
    for (int member = 0; member < s->members.size; member++) {
        s->node->pipes[member].address = s->all[member].address;
        s->node->pipes[member].process = s->all[member].first_bits.process;
        if (s->all[member].budget < budget)
            budget = s->all[member].budget;
    }
    assign_domains(s);
    s->node->secret = s->all[1].name.bits[1];
    s->own.can_pull =
        lw_limit(LW_SHARED_PULL) != LW_NEVER_PULL && can_pull_from(s, -1) && can_pull_from(s, 1);
    s->own.obstacle = lw_node_attach(s->node, &s->segment, budget, s->own.budget);
}

static bool all_can_pull(const set_up *s)
{
    for (int member = 0; member < s->members.size; member++)
        if (!s->all[member].can_pull)
            return false;
    return true;
}

/* The node is in use from here on. So it is on all its members before any of them returns. */
static void decide(const lw_task *task, set_up *s)
{
    const proposal *first = objector(s);
    s->node_id = s->all[0].address;
    if (first) {
        lw_node_free(s->node);
        s->node = NULL;
    } else {
        s->node->can_pull = all_can_pull(s);
        lw_endpoint_use_node(task->whole.endpoint, s->node);
    }
    s->summary = s->members.rank > 0
                     ? (lw_node_summary){0}
                     : lw_summary_of_node(s->members.size, s->node, first ? first->obstacle : 0,
                                          first ? first->address : 0);
    s->summary.has_many_families = lw_count_endpoints() > MOST_FAMILIES_WITH_ALIASES;
}

static lw_phase *summarise(lw_task *task, set_up *s)
{
    static const lw_fold adding = {.kernel = lw_add_node_summaries, .commutes = false};
    char *summary = (char *)&s->summary;
    s->summing = (lw_reduce_args){
        .in = summary, .out = summary, .bytes = sizeof s->summary, .fold = &adding};
    return task->view->size > 1 ? lw_allreduce_recursive(task, &s->summing) : NULL;
}

static lw_phase *find_levels(lw_task *task, const set_up *s)
{
    s->tiers->of[LW_NODES].placement = lw_one_level(s->summary.nodes);
    if (s->summary.nodes == 1 || s->summary.most == 1)
        return lw_search_for_domains(task, s->tiers);
    return lw_search_for_tiers(task, s->node_id, lw_thresholds[LW_SPLIT_SMALL].standard, s->tiers);
}

enum {
    SPLIT_THE_ROOT,
    PROPOSE_ON_THE_NODE,
    HAND_OUT_ON_THE_NODE,
    ATTACH_ON_THE_NODE,
    SUMMARISE_ON_THE_ROOT,
    FIND_LEVELS_OF_THE_ROOT
};

static lw_next step(lw_task *task, void *state, int stage)
{
    set_up *s = ((stages *)state)->s;
    switch (stage) {
    case SPLIT_THE_ROOT:
        return lw_run(state, lw_split(task, &s->input, &s->place), LW_MORE);
    case PROPOSE_ON_THE_NODE:
        propose(task, s);
        return lw_run(state, tell_the_node(task, s), LW_MORE);
    case HAND_OUT_ON_THE_NODE:
        if (objector(s))
            return LW_MORE;
        if (s->members.rank == 0)
            hand_out_segment(s);
        return lw_run(state, tell_the_node(task, s), LW_MORE);
    case ATTACH_ON_THE_NODE:
        if (objector(s))
            return LW_MORE;
        attach(s);
        return lw_run(state, tell_the_node(task, s), LW_MORE);
    case SUMMARISE_ON_THE_ROOT:
        decide(task, s);
        return lw_run(state, summarise(task, s), LW_MORE);
    case FIND_LEVELS_OF_THE_ROOT:
    default:
        return lw_run(state, find_levels(task, s), LW_DONE);
    }
}

static lw_phase *begin(lw_task *task, void *args)
{
    return LW_PHASE(task, stages, step, .s = args);
}

/* The host's name and LWGRP_NODE as one string, which the caller frees. */
static char *name_of_node(lw_error *error)
{
    char host[MPI_MAX_PROCESSOR_NAME] = "";
    int length = 0;
    const char *part = getenv("LWGRP_NODE");
    if (!lw_mpi(error, MPI_Get_processor_name(host, &length), "MPI_Get_processor_name"))
        return NULL;
    const size_t bytes = (size_t)length + (part ? strlen(part) : 0) + 2;
    char *name = lw_malloc(error, bytes);
    if (name)
        snprintf(name, bytes, "%s\n%s", host, part ? part : "");
    return name;
}

/* All members have come by now, so a blocking call holds nothing up. Unlike a dup, it passes on no
 * attributes and no hints. */
static void set_up_aliases(lw_error *error, lw_family *family, const lw_node_summary *summary)
{
    if (LW_UNDER_SIMGRID || family->second_comm != MPI_COMM_NULL || summary->has_many_families ||
        !lw_has_members_beyond_node(&family->endpoint))
        return;
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Comm made = MPI_COMM_NULL;
    MPI_Comm_group(family->comm, &all);
    if (lw_mpi_on_comm(error, MPI_Comm_create(family->comm, all, &made), "MPI_Comm_create")) {
        family->second_comm = made;
        lw_endpoint_use_aliases(&family->endpoint, made, family->last_tag);
    }
    MPI_Group_free(&all);
}

void lw_set_up_nodes(lw_call *call, bool verbose, lw_family *family, lw_tiers *tiers)
{
    const lw_view *root = &call->task.whole;
    char *name = name_of_node(&call->task.error);
    set_up s = {
        .input = {.record.peer = root->self,
                  .by_string = true,
                  .string = name,
                  .algorithm = lw_choose_split(root, lw_thresholds[LW_SPLIT_SMALL].standard)},
        .segment = LW_NO_SEGMENT,
        .tiers = tiers};
    if (name && lw_launch(call, NULL, begin, &s, sizeof s) && verbose && root->rank == 0)
        lw_print_node_summary(&s.summary, root->size);
    if (lw_ok(call))
        set_up_aliases(&call->task.error, family, &s.summary);
    if (lw_ok(call))
        call->task.error = s.late;
    lw_segment_close(&s.segment);
    free(name);
    if (!family->endpoint.node)
        lw_node_free(s.node);
    if (!lw_ok(call))
        return;
    family->node_id = s.node_id;
    family->placement = tiers->of[LW_NODES].placement;
    family->has_levels = lw_divides(&tiers->of[LW_NODES]) || lw_divides(&tiers->of[LW_DOMAINS]);
    family->shares_memory = s.summary.nodes == 1 && family->endpoint.node;
}
