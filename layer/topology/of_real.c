#include "topology/of_real.h"

#include "real_mpi.h"
#include "topology/cartesian.h"
#include "topology/distributed.h"
#include "topology/graph.h"

int learn_topology(communicator *comm)
{
    int kind = MPI_UNDEFINED;
    if (comm->real->knows_topology)
        return MPI_SUCCESS;
    real_Topo_test(comm->handle, &kind);
    if (kind == MPI_CART)
        comm->topology = copy_grid_of_real(comm);
    else if (kind == MPI_GRAPH)
        comm->topology = copy_graph_of_real(comm);
    else if (kind == MPI_DIST_GRAPH)
        comm->topology = copy_edges_of_real(comm);
    comm->real->knows_topology = comm->topology || kind == MPI_UNDEFINED;
    return comm->real->knows_topology ? MPI_SUCCESS : refuse_for_memory();
}
