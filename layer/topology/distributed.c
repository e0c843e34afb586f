/* In MPI_Dist_graph_create any member may name any edge. One sparse exchange tells both its ends,
 * so the work follows the edges and not the size of the communicator. */
#include "topology/distributed.h"

#include "comm/members.h"
#include "make/constructors.h"
#include "real_mpi.h"
#include "topology/common.h"

#include <stdlib.h>

static topology *new_graph(int indegree, int outdegree, bool has_weights)
{
    const size_t edges = (size_t)indegree + (size_t)outdegree;
    topology *shape = new_topology(MPI_DIST_GRAPH, has_weights ? 2 * edges : edges);
    if (!shape)
        return NULL;
    int *weights = shape->numbers + edges;
    shape->sources = (neighbours){indegree, shape->numbers, has_weights ? weights : NULL};
    shape->destinations =
        (neighbours){outdegree, shape->numbers + indegree, has_weights ? weights + indegree : NULL};
    return shape;
}

topology *copy_edges_of_real(const communicator *comm)
{
    int indegree = 0;
    int outdegree = 0;
    int has_weights = 0;
    real_Dist_graph_neighbors_count(comm->handle, &indegree, &outdegree, &has_weights);
    topology *shape = new_graph(indegree, outdegree, true);
    if (!shape)
        return NULL;
    real_Dist_graph_neighbors(comm->handle, indegree, shape->sources.ranks, shape->sources.weights,
                              outdegree, shape->destinations.ranks, shape->destinations.weights);
    if (!has_weights)
        shape->sources.weights = shape->destinations.weights = NULL;
    return shape;
}

static int check_weights(const int *weights, int count)
{
    if (weights == MPI_UNWEIGHTED || count == 0)
        return MPI_SUCCESS;
    if (!weights || weights == MPI_WEIGHTS_EMPTY)
        return REFUSE(MPI_ERR_ARG, "there are edges, but an array of weights is NULL or empty");
    return MPI_SUCCESS;
}

static int check_edges(const communicator *comm, const char *name, int count, const int ranks[],
                       const int *weights)
{
    int result = check_array(name, ranks, count);
    if (result == MPI_SUCCESS)
        result = check_weights(weights, count);
    for (int i = 0; i < count && result == MPI_SUCCESS; i++) {
        /* MPI's libraries take it, as at the border of a grid. */
        if (ranks[i] != MPI_PROC_NULL)
            result = check_rank(comm, "an end of an edge", ranks[i]);
        if (result == MPI_SUCCESS && weights != MPI_UNWEIGHTED && weights[i] < 0)
            result = REFUSE(MPI_ERR_ARG, "a weight is %d, but must not be negative", weights[i]);
    }
    return result;
}

static void fill(const neighbours *side, const int ranks[], const int *weights)
{
    copy_numbers(side->ranks, side->count, ranks, side->count);
    if (side->weights && weights != MPI_UNWEIGHTED)
        copy_numbers(side->weights, side->count, weights, side->count);
}

/* Takes over the topology, which is NULL if there was no memory for it. */
static int make(communicator *parent, topology *shape, MPI_Info hints, MPI_Comm *made)
{
    int result = take_first_members(parent, size_of(parent), made);
    if (result != MPI_SUCCESS) {
        free(shape);
        return result;
    }
    result = give_topology(shape, made);
    return result == MPI_SUCCESS ? add_hints_to_new(hints, made) : result;
}

int light_dist_graph_create_adjacent(communicator *parent, int indegree, const int sources[],
                                     const int *source_weights, int outdegree,
                                     const int destinations[], const int *destination_weights,
                                     MPI_Info hints, MPI_Comm *made)
{
    *made = MPI_COMM_NULL;
    int result = check_edges(parent, "sources", indegree, sources, source_weights);
    if (result == MPI_SUCCESS)
        result = check_edges(parent, "destinations", outdegree, destinations, destination_weights);
    if (result != MPI_SUCCESS)
        return result;
    topology *shape =
        new_graph(indegree, outdegree,
                  source_weights != MPI_UNWEIGHTED || destination_weights != MPI_UNWEIGHTED);
    if (shape) {
        fill(&shape->sources, sources, source_weights);
        fill(&shape->destinations, destinations, destination_weights);
    }
    return make(parent, shape, hints, made);
}

/* What one end of an edge is told. */
typedef struct {
    int leads_out, other_end, weight;
} edge_note;

enum { INTS_IN_NOTE = sizeof(edge_note) / sizeof(int) };

static int count_edges(int n, const int degrees[], int *count)
{
    int result = check_array("degrees", degrees, n);
    *count = 0;
    for (int i = 0; i < n && result == MPI_SUCCESS; i++) {
        if (degrees[i] < 0 || degrees[i] > INT32_MAX / 2 - *count)
            result = REFUSE(MPI_ERR_ARG, "degrees[%d] is %d, which is negative or too large", i,
                            degrees[i]);
        else
            *count += degrees[i];
    }
    return result;
}

static topology *graph_from_notes(int count, const lwgrp_parcel parcels[], bool has_weights)
{
    int outdegree = 0;
    for (int i = 0; i < count; i++)
        outdegree += ((const edge_note *)parcels[i].data)->leads_out;
    topology *shape = new_graph(count - outdegree, outdegree, has_weights);
    int filled[2] = {0, 0};
    for (int i = 0; shape && i < count; i++) {
        const edge_note *note = parcels[i].data;
        const neighbours *side = note->leads_out ? &shape->destinations : &shape->sources;
        const int place = filled[note->leads_out]++;
        side->ranks[place] = note->other_end;
        if (side->weights)
            side->weights[place] = note->weight;
    }
    return shape;
}

/* The edges that the caller has named. */
typedef struct {
    int n, count;
    const int *sources, *degrees, *destinations, *weights;
} named_edges;

static int tell_ends(const communicator *comm, const named_edges *edges, topology **shape)
{
    const bool has_weights = edges->weights != MPI_UNWEIGHTED;
    const size_t ends = 2 * (size_t)edges->count;
    lwgrp_parcel *sent = calloc(ends + 1, sizeof(lwgrp_parcel) + sizeof(edge_note));
    if (!sent)
        return refuse_for_memory();
    edge_note *notes = (edge_note *)(sent + ends);
    int at = 0;
    for (size_t i = 0, edge = 0; i < (size_t)edges->n; i++) {
        for (int k = 0; k < edges->degrees[i]; k++, edge++) {
            const int rank_of_end[2] = {edges->destinations[edge], edges->sources[i]};
            for (int leads_out = 0; leads_out < 2; leads_out++) {
                if (rank_of_end[leads_out] == MPI_PROC_NULL)
                    continue;
                notes[at] = (edge_note){leads_out, rank_of_end[!leads_out],
                                        has_weights ? edges->weights[edge] : 0};
                sent[at] = (lwgrp_parcel){rank_of_end[leads_out], INTS_IN_NOTE, &notes[at]};
                at++;
            }
        }
    }
    lwgrp_parcel *received = NULL;
    int count = 0;
    const int result =
        lwgrp_comm_sparse_alltoall(at, sent, MPI_INT, &count, &received, &comm->group);
    if (result == MPI_SUCCESS)
        *shape = graph_from_notes(count, received, has_weights);
    lwgrp_parcels_free(&received);
    free(sent);
    return result;
}

int light_dist_graph_create(communicator *parent, int n, const int sources[], const int degrees[],
                            const int destinations[], const int *weights, MPI_Info hints,
                            MPI_Comm *made)
{
    named_edges edges = {n, 0, sources, degrees, destinations, weights};
    topology *shape = NULL;
    *made = MPI_COMM_NULL;
    int result = check_edges(parent, "sources", n, sources, MPI_UNWEIGHTED);
    if (result == MPI_SUCCESS)
        result = count_edges(n, degrees, &edges.count);
    if (result == MPI_SUCCESS)
        result = check_edges(parent, "destinations", edges.count, destinations, weights);
    if (result == MPI_SUCCESS)
        result = tell_ends(parent, &edges, &shape);
    return result == MPI_SUCCESS ? make(parent, shape, hints, made) : result;
}

int light_dist_graph_neighbors_count(const communicator *comm, int *indegree, int *outdegree,
                                     int *weighted)
{
    const int result = check_topology(comm, MPI_DIST_GRAPH);
    if (result == MPI_SUCCESS) {
        *indegree = comm->topology->sources.count;
        *outdegree = comm->topology->destinations.count;
        *weighted = comm->topology->sources.weights != NULL;
    }
    return result;
}

static int give_side(const neighbours *side, const char *name, int room, int ranks[], int *weights)
{
    const int count = room < side->count ? room : side->count;
    int result = check_array(name, ranks, count);
    if (result == MPI_SUCCESS && side->weights)
        result = check_weights(weights, count);
    if (result != MPI_SUCCESS)
        return result;
    copy_numbers(ranks, room, side->ranks, side->count);
    if (side->weights && weights != MPI_UNWEIGHTED)
        copy_numbers(weights, room, side->weights, side->count);
    return MPI_SUCCESS;
}

int light_dist_graph_neighbors(const communicator *comm, int room_for_sources, int sources[],
                               int *source_weights, int room_for_destinations, int destinations[],
                               int *destination_weights)
{
    int result = check_topology(comm, MPI_DIST_GRAPH);
    if (result == MPI_SUCCESS)
        result = give_side(&comm->topology->sources, "sources", room_for_sources, sources,
                           source_weights);
    if (result == MPI_SUCCESS)
        result = give_side(&comm->topology->destinations, "destinations", room_for_destinations,
                           destinations, destination_weights);
    return result;
}
