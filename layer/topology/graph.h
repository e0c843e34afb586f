/* Graph topologies, in which every member knows all edges. */
#ifndef LAYER_TOPOLOGY_GRAPH_H
#define LAYER_TOPOLOGY_GRAPH_H

#include "comm/communicator.h"

int light_graph_create(communicator *parent, int nodes, const int index[], const int edges[],
                       MPI_Comm *made);
int light_graph_map(const communicator *comm, int nodes, const int index[], const int edges[],
                    int *rank);
int light_graphdims_get(const communicator *comm, int *nodes, int *edges);
int light_graph_get(const communicator *comm, int room_for_index, int room_for_edges, int index[],
                    int edges[]);
int light_graph_neighbors_count(const communicator *comm, int rank, int *count);
int light_graph_neighbors(const communicator *comm, int rank, int room, int ranks[]);

/* Ask MPI for that of a real communicator. Returns NULL if there is no memory. */
topology *copy_graph_of_real(const communicator *comm);

#endif
