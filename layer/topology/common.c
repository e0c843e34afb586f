#include "topology/common.h"

#include "make/constructors.h"

int give_topology(topology *shape, MPI_Comm *made)
{
    find_light(*made)->topology = shape;
    if (shape)
        return MPI_SUCCESS;
    discard_new(made);
    return refuse_for_memory();
}

int check_topology(const communicator *comm, int kind)
{
    if (comm->topology && comm->topology->kind == kind)
        return MPI_SUCCESS;
    const char *graph = kind == MPI_GRAPH ? "graph" : "distributed graph";
    return REFUSE(MPI_ERR_TOPOLOGY, "the communicator has no %s topology",
                  kind == MPI_CART ? "Cartesian" : graph);
}

int check_array(const char *name, const void *array, int length)
{
    if (length < 0)
        return REFUSE(MPI_ERR_ARG, "the length of %s is %d, but must not be negative", name,
                      length);
    return length > 0 && !array ? refuse_null(name) : MPI_SUCCESS;
}

int light_topo_test(const communicator *comm, int *kind)
{
    *kind = comm->topology ? comm->topology->kind : MPI_UNDEFINED;
    return MPI_SUCCESS;
}
