#include "grid.h"

#include "../allocate.h"

/* Where the blocks begin. Point x is in the same block as point 2x of the next finer grid. */
static int first_point(int n, int blocks, int block)
{
    return (int)(((long long)n * block + blocks - 1) / blocks);
}

static int block_of(int n, int blocks, int point)
{
    return (int)((long long)point * blocks / n);
}

static struct box box_of(const struct grid *grid, int column, int row)
{
    const int n = grid->n;
    return (struct box){first_point(n, grid->columns, column),
                        first_point(n, grid->columns, column + 1), first_point(n, grid->rows, row),
                        first_point(n, grid->rows, row + 1)};
}

/* Find the caller's block and its neighbours. The grid takes the group over. */
static struct grid lay_out(lwgrp_comm group, int n, int columns, int rows)
{
    struct grid grid = {.n = n, .columns = columns, .rows = rows, .group = group};
    if (!has_part_in(&grid))
        return grid;
    const int rank = group.ring.group_rank, column = rank % columns, row = rank / columns;
    grid.own = box_of(&grid, column, row);
    grid.west = column > 0 ? rank - 1 : MPI_PROC_NULL;
    grid.east = column + 1 < columns ? rank + 1 : MPI_PROC_NULL;
    grid.south = row > 0 ? rank - columns : MPI_PROC_NULL;
    grid.north = row + 1 < rows ? rank + columns : MPI_PROC_NULL;
    return grid;
}

/* The ranks before and after can always be reached, and a connection works both ways. */
static struct grid connected(struct grid grid)
{
    lwgrp_comm_connect(&grid.group, grid.north != MPI_PROC_NULL, &grid.north);
    return grid;
}

struct grid grid_on(const lwgrp_comm *group, int n, int columns, int rows)
{
    lwgrp_comm copy;
    lwgrp_comm_copy(group, &copy);
    return connected(lay_out(copy, n, columns, rows));
}

struct grid grid_coarser(const struct grid *grid)
{
    lwgrp_comm copy;
    lwgrp_comm_copy(&grid->group, &copy);
    return lay_out(copy, grid->n / 2, grid->columns, grid->rows);
}

/* The members in the even rows and columns go on. The new group has no index, and needs none. */
struct grid grid_narrower(const struct grid *grid)
{
    const int rank = grid->group.ring.group_rank;
    const bool goes_on = rank % grid->columns % 2 == 0 && rank / grid->columns % 2 == 0;
    lwgrp_comm quarter;
    lwgrp_comm_split(&grid->group, goes_on ? 0 : MPI_UNDEFINED, rank, &quarter);
    return connected(lay_out(quarter, grid->n, (grid->columns + 1) / 2, (grid->rows + 1) / 2));
}

void grid_free(struct grid *grid)
{
    lwgrp_comm_free(&grid->group);
}

/* Swap the first and the last line of points with two neighbours. `step` leads to the next line. */
static void swap_lines(const struct grid *grid, double *first, double *last, ptrdiff_t step,
                       int count, MPI_Datatype type, int before, int after)
{
    const lwgrp_comm *group = &grid->group;
    lwgrp_request requests[4];
    lwgrp_comm_irecv(first - step, count, type, before, 0, group, MPI_STATUS_IGNORE, &requests[0]);
    lwgrp_comm_irecv(last + step, count, type, after, 0, group, MPI_STATUS_IGNORE, &requests[1]);
    lwgrp_comm_isend(first, count, type, before, 0, group, &requests[2]);
    lwgrp_comm_isend(last, count, type, after, 0, group, &requests[3]);
    lwgrp_waitall(4, requests);
}

void exchange_halo(const struct grid *grid, double field[])
{
    const struct box b = grid->own;
    const int width = field_width(grid);
    MPI_Datatype column;
    MPI_Type_vector(b.y1 - b.y0, 1, width, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    swap_lines(grid, &field[at(grid, b.x0, b.y0)], &field[at(grid, b.x1 - 1, b.y0)], 1, 1, column,
               grid->west, grid->east);
    MPI_Type_free(&column);
    /* The rows go with their halo points, which brings the corners. */
    swap_lines(grid, &field[at(grid, b.x0 - 1, b.y0)], &field[at(grid, b.x0 - 1, b.y1 - 1)], width,
               width, MPI_DOUBLE, grid->south, grid->north);
}

static struct box common_part(struct box a, struct box b)
{
    return (struct box){a.x0 > b.x0 ? a.x0 : b.x0, a.x1 < b.x1 ? a.x1 : b.x1,
                        a.y0 > b.y0 ? a.y0 : b.y0, a.y1 < b.y1 ? a.y1 : b.y1};
}

/* How far apart a grid's members are, in the rows and columns of the wider of the two grids. */
static int spacing(const struct grid *grid, const struct grid *wide)
{
    return grid == wide ? 1 : 2;
}

/* A parcel for each block of `to` that shares points with the caller's. Returns how many. */
static int make_parcels(const struct grid *from, const double source[], const struct grid *to,
                        const struct grid *wide, lwgrp_parcel parcels[], double values[])
{
    const struct box own = from->own;
    int count = 0;
    for (int row = block_of(to->n, to->rows, own.y0); row <= block_of(to->n, to->rows, own.y1 - 1);
         row++) {
        for (int column = block_of(to->n, to->columns, own.x0);
             column <= block_of(to->n, to->columns, own.x1 - 1); column++) {
            const struct box b = common_part(own, box_of(to, column, row));
            const int rank = spacing(to, wide) * (row * wide->columns + column);
            parcels[count++] =
                (lwgrp_parcel){rank, (MPI_Count)(b.x1 - b.x0) * (b.y1 - b.y0), values};
            for (int y = b.y0; y < b.y1; y++)
                for (int x = b.x0; x < b.x1; x++)
                    *values++ = source[at(from, x, y)];
        }
    }
    return count;
}

void redistribute(const struct grid *from, const double source[], const struct grid *to,
                  double target[])
{
    enum { MOST_PARCELS = 16 }; /* a block overlaps at most four of the other grid's each way */
    const struct grid *wide = from->columns * from->rows > to->columns * to->rows ? from : to;
    lwgrp_parcel parcels[MOST_PARCELS], *received = NULL;
    double *values = allocate(field_size(from), sizeof *values);
    int count = has_part_in(from) ? make_parcels(from, source, to, wide, parcels, values) : 0;
    lwgrp_comm_sparse_alltoall(count, parcels, MPI_DOUBLE, &count, &received, &wide->group);

    for (int i = 0; i < count; i++) {
        const int column = received[i].rank % wide->columns / spacing(from, wide);
        const int row = received[i].rank / wide->columns / spacing(from, wide);
        const struct box b = common_part(to->own, box_of(from, column, row));
        const double *value = received[i].data;
        for (int y = b.y0; y < b.y1; y++)
            for (int x = b.x0; x < b.x1; x++)
                target[at(to, x, y)] = *value++;
    }
    lwgrp_parcels_free(&received);
    free(values);
}
