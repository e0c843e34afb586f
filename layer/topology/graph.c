#include "topology/graph.h"

#include "comm/members.h"
#include "make/constructors.h"
#include "real_mpi.h"
#include "topology/common.h"

#include <stdlib.h>

/* How many edges the nodes before this one have. */
static int edges_before(const int index[], int node)
{
    return node > 0 ? index[node - 1] : 0;
}

static neighbours neighbours_of(const topology *shape, int node)
{
    const int first = edges_before(shape->graph.index, node);
    return (neighbours){shape->graph.index[node] - first, shape->graph.edges + first, NULL};
}

static int check_graph(const communicator *comm, int nodes, const int index[], const int edges[])
{
    int result = check_array("index", index, nodes);
    if (result != MPI_SUCCESS)
        return result;
    if (nodes > size_of(comm))
        return REFUSE(MPI_ERR_ARG, "nnodes is %d, but the communicator has %d ranks", nodes,
                      size_of(comm));
    for (int node = 0; node < nodes; node++)
        if (index[node] < edges_before(index, node))
            return REFUSE(MPI_ERR_ARG, "index[%d] is %d, but index must not decrease", node,
                          index[node]);
    result = check_array("edges", edges, edges_before(index, nodes));
    for (int i = 0; result == MPI_SUCCESS && i < edges_before(index, nodes); i++)
        if (edges[i] < 0 || edges[i] >= nodes)
            result = REFUSE(MPI_ERR_ARG, "edges[%d] is %d, but the graph has %d nodes", i, edges[i],
                            nodes);
    return result;
}

static topology *new_graph(int nodes, const int index[], const int edges[], int rank)
{
    const int edge_count = edges_before(index, nodes);
    topology *shape = new_topology(MPI_GRAPH, (size_t)nodes + (size_t)edge_count);
    if (!shape)
        return NULL;
    shape->graph.nodes = nodes;
    shape->graph.index = shape->numbers;
    shape->graph.edges = shape->numbers + nodes;
    copy_numbers(shape->graph.index, nodes, index, nodes);
    copy_numbers(shape->graph.edges, edge_count, edges, edge_count);
    shape->sources = shape->destinations = neighbours_of(shape, rank);
    return shape;
}

topology *copy_graph_of_real(const communicator *comm)
{
    int nodes = 0;
    int edges = 0;
    real_Graphdims_get(comm->handle, &nodes, &edges);
    int *index = calloc((size_t)nodes + (size_t)edges + 1, sizeof *index);
    if (!index)
        return NULL;
    real_Graph_get(comm->handle, nodes, edges, index, index + nodes);
    topology *shape = new_graph(nodes, index, index + nodes, rank_in(comm));
    free(index);
    return shape;
}

int light_graph_create(communicator *parent, int nodes, const int index[], const int edges[],
                       MPI_Comm *made)
{
    *made = MPI_COMM_NULL;
    int result = check_graph(parent, nodes, index, edges);
    if (result == MPI_SUCCESS)
        result = take_first_members(parent, nodes, made);
    if (*made == MPI_COMM_NULL)
        return result;
    return give_topology(new_graph(nodes, index, edges, rank_in(parent)), made);
}

int light_graph_map(const communicator *comm, int nodes, const int index[], const int edges[],
                    int *rank)
{
    *rank = rank_among_first(comm, nodes);
    return check_graph(comm, nodes, index, edges);
}

int light_graphdims_get(const communicator *comm, int *nodes, int *edges)
{
    const int result = check_topology(comm, MPI_GRAPH);
    if (result == MPI_SUCCESS) {
        *nodes = comm->topology->graph.nodes;
        *edges = edges_before(comm->topology->graph.index, *nodes);
    }
    return result;
}

int light_graph_get(const communicator *comm, int room_for_index, int room_for_edges, int index[],
                    int edges[])
{
    int nodes = 0;
    int edge_count = 0;
    int result = light_graphdims_get(comm, &nodes, &edge_count);
    if (result == MPI_SUCCESS)
        result = check_array("index", index, room_for_index);
    if (result == MPI_SUCCESS)
        result = check_array("edges", edges, room_for_edges);
    if (result == MPI_SUCCESS) {
        copy_numbers(index, room_for_index, comm->topology->graph.index, nodes);
        copy_numbers(edges, room_for_edges, comm->topology->graph.edges, edge_count);
    }
    return result;
}

int light_graph_neighbors_count(const communicator *comm, int rank, int *count)
{
    int result = check_topology(comm, MPI_GRAPH);
    if (result == MPI_SUCCESS)
        result = check_rank(comm, "rank", rank);
    if (result == MPI_SUCCESS)
        *count = neighbours_of(comm->topology, rank).count;
    return result;
}

int light_graph_neighbors(const communicator *comm, int rank, int room, int ranks[])
{
    int count = 0;
    int result = light_graph_neighbors_count(comm, rank, &count);
    if (result == MPI_SUCCESS)
        result = check_array("neighbors", ranks, room);
    if (result == MPI_SUCCESS)
        copy_numbers(ranks, room, neighbours_of(comm->topology, rank).ranks, count);
    return result;
}
