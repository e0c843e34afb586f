#include "topology/cartesian.h"

#include "comm/members.h"
#include "make/constructors.h"
#include "real_mpi.h"
#include "topology/common.h"

#include <stdlib.h>

/* The difference in rank between neighbours along a dimension. */
static int stride_of(const topology *shape, int dimension)
{
    int stride = 1;
    for (int d = dimension + 1; d < shape->grid.ndims; d++)
        stride *= shape->grid.dims[d];
    return stride;
}

static int coordinate_of(const topology *shape, int rank, int dimension)
{
    return rank / stride_of(shape, dimension) % shape->grid.dims[dimension];
}

/* Bring a coordinate into its dimension. Returns -1 if it is beyond an end that does not wrap. */
static int wrap(const topology *shape, int dimension, int64_t coordinate)
{
    const int length = shape->grid.dims[dimension];
    if (!shape->grid.periods[dimension] && (coordinate < 0 || coordinate >= length))
        return -1;
    return (int)((coordinate % length + length) % length);
}

static int shifted(const topology *shape, int rank, int dimension, int64_t distance)
{
    const int from = coordinate_of(shape, rank, dimension);
    const int to = wrap(shape, dimension, from + distance);
    return to < 0 ? MPI_PROC_NULL : rank + (to - from) * stride_of(shape, dimension);
}

/* The grid of those of the dimensions that `remain` marks, or of all if it is NULL. */
static topology *new_grid(int ndims, const int dims[], const int periods[], const int remain[],
                          int rank)
{
    topology *shape = new_topology(MPI_CART, 4 * (size_t)ndims);
    if (!shape)
        return NULL;
    shape->grid.dims = shape->numbers;
    shape->grid.periods = shape->grid.dims + ndims;
    for (int d = 0; d < ndims; d++) {
        if (!remain || remain[d]) {
            shape->grid.dims[shape->grid.ndims] = dims[d];
            shape->grid.periods[shape->grid.ndims++] = periods[d] != 0;
        }
    }
    neighbours around = {2 * shape->grid.ndims, shape->grid.periods + ndims, NULL};
    for (int i = 0; i < around.count; i++)
        around.ranks[i] = shifted(shape, rank, i / 2, i % 2 == 0 ? -1 : 1);
    shape->sources = shape->destinations = around;
    return shape;
}

topology *copy_grid_of_real(const communicator *comm)
{
    int ndims = 0;
    real_Cartdim_get(comm->handle, &ndims);
    int *dims = calloc(3 * (size_t)ndims + 1, sizeof *dims);
    if (!dims)
        return NULL;
    int *periods = dims + ndims;
    real_Cart_get(comm->handle, ndims, dims, periods, periods + ndims);
    topology *shape = new_grid(ndims, dims, periods, NULL, rank_in(comm));
    free(dims);
    return shape;
}

static int measure_grid(const communicator *comm, int ndims, const int dims[], const int periods[],
                        int *size)
{
    if (ndims < 0)
        return REFUSE(MPI_ERR_DIMS, "ndims is %d, but must not be negative", ndims);
    if (ndims > 0 && (!dims || !periods))
        return refuse_null(dims ? "periods" : "dims");
    *size = 1;
    for (int d = 0; d < ndims; d++) {
        if (dims[d] < 0)
            return REFUSE(MPI_ERR_DIMS, "dims[%d] is %d, but must not be negative", d, dims[d]);
        if ((int64_t)*size * dims[d] > size_of(comm))
            return REFUSE(MPI_ERR_ARG,
                          "the grid is larger than the communicator, which has %d ranks",
                          size_of(comm));
        *size *= dims[d];
    }
    return MPI_SUCCESS;
}

int light_cart_create(communicator *parent, int ndims, const int dims[], const int periods[],
                      MPI_Comm *made)
{
    int size = 0;
    *made = MPI_COMM_NULL;
    int result = measure_grid(parent, ndims, dims, periods, &size);
    if (result == MPI_SUCCESS)
        result = take_first_members(parent, size, made);
    if (*made == MPI_COMM_NULL)
        return result;
    return give_topology(new_grid(ndims, dims, periods, NULL, rank_in(parent)), made);
}

int light_cart_map(const communicator *comm, int ndims, const int dims[], const int periods[],
                   int *rank)
{
    int size = 0;
    const int result = measure_grid(comm, ndims, dims, periods, &size);
    *rank = rank_among_first(comm, size);
    return result;
}

/* Check for a grid, and for an array with an entry for each of its dimensions. */
static int check_coordinates(const communicator *comm, const char *name, const int array[],
                             int room)
{
    const int result = check_topology(comm, MPI_CART);
    if (result != MPI_SUCCESS)
        return result;
    const int ndims = comm->topology->grid.ndims;
    return check_array(name, array, room < ndims ? room : ndims);
}

int light_cart_sub(communicator *parent, const int remain[], MPI_Comm *made)
{
    *made = MPI_COMM_NULL;
    int result = check_coordinates(parent, "remain_dims", remain, INT32_MAX);
    if (result != MPI_SUCCESS)
        return result;
    const topology *whole = parent->topology;
    int color = 0;
    for (int d = 0; d < whole->grid.ndims; d++)
        if (!remain[d])
            color = color * whole->grid.dims[d] + coordinate_of(whole, rank_in(parent), d);
    result = light_split(parent, color, 0, made);
    if (result != MPI_SUCCESS)
        return result;
    return give_topology(new_grid(whole->grid.ndims, whole->grid.dims, whole->grid.periods, remain,
                                  rank_in(find_light(*made))),
                         made);
}

int light_cartdim_get(const communicator *comm, int *ndims)
{
    const int result = check_topology(comm, MPI_CART);
    if (result == MPI_SUCCESS)
        *ndims = comm->topology->grid.ndims;
    return result;
}

int light_cart_coords(const communicator *comm, int rank, int room, int coords[])
{
    int result = check_coordinates(comm, "coords", coords, room);
    if (result == MPI_SUCCESS)
        result = check_rank(comm, "rank", rank);
    for (int d = 0; result == MPI_SUCCESS && d < comm->topology->grid.ndims && d < room; d++)
        coords[d] = coordinate_of(comm->topology, rank, d);
    return result;
}

int light_cart_get(const communicator *comm, int room, int dims[], int periods[], int coords[])
{
    int result = check_coordinates(comm, "dims", dims, room);
    if (result == MPI_SUCCESS)
        result = check_coordinates(comm, "periods", periods, room);
    if (result != MPI_SUCCESS)
        return result;
    const topology *shape = comm->topology;
    copy_numbers(dims, room, shape->grid.dims, shape->grid.ndims);
    copy_numbers(periods, room, shape->grid.periods, shape->grid.ndims);
    return light_cart_coords(comm, rank_in(comm), room, coords);
}

int light_cart_rank(const communicator *comm, const int coords[], int *rank)
{
    const int result = check_coordinates(comm, "coords", coords, INT32_MAX);
    if (result != MPI_SUCCESS)
        return result;
    const topology *shape = comm->topology;
    int found = 0;
    for (int d = 0; d < shape->grid.ndims; d++) {
        const int coordinate = wrap(shape, d, coords[d]);
        if (coordinate < 0)
            return REFUSE(MPI_ERR_ARG,
                          "coords[%d] is %d, but that dimension has %d and does not wrap", d,
                          coords[d], shape->grid.dims[d]);
        found = found * shape->grid.dims[d] + coordinate;
    }
    *rank = found;
    return MPI_SUCCESS;
}

int light_cart_shift(const communicator *comm, int direction, int distance, int *source, int *dest)
{
    const int result = check_topology(comm, MPI_CART);
    if (result != MPI_SUCCESS)
        return result;
    const topology *shape = comm->topology;
    if (direction < 0 || direction >= shape->grid.ndims)
        return REFUSE(MPI_ERR_ARG, "direction is %d, but the grid has %d dimensions", direction,
                      shape->grid.ndims);
    *source = shifted(shape, rank_in(comm), direction, -(int64_t)distance);
    *dest = shifted(shape, rank_in(comm), direction, distance);
    return MPI_SUCCESS;
}
