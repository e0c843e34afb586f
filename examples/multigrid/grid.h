/* A square grid that is divided into blocks among a group's members, and all of its messages. */
#ifndef EXAMPLES_MULTIGRID_GRID_H
#define EXAMPLES_MULTIGRID_GRID_H

#include <lwgrp.h>
#include <stdbool.h>
#include <stddef.h>

/* The points (x, y) with x0 <= x < x1 and y0 <= y < y1. */
struct box {
    int x0, x1, y0, y1;
};

/* The points are numbered from 0 to n in each direction, and those at 0 and n are the boundary. */
struct grid {
    int n;
    int columns, rows; /* of blocks; the members have them row by row */
    lwgrp_comm group;  /* null where the caller has no part in the grid */
    struct box own;
    int west, east, south, north; /* ranks, or MPI_PROC_NULL */
};

/* Each of these three is collective over the group that it starts from. */
struct grid grid_on(const lwgrp_comm *group, int n, int columns, int rows);
struct grid grid_coarser(const struct grid *grid); /* half the points each way, on the same group */
struct grid grid_narrower(const struct grid *grid); /* the same points, on a quarter of the group */
void grid_free(struct grid *grid);

static inline bool has_part_in(const struct grid *grid)
{
    return grid->group.ring.group_size > 0;
}

/* A field has a value for each of the caller's points, and a halo of one point around them. */
static inline int field_width(const struct grid *grid)
{
    return grid->own.x1 - grid->own.x0 + 2;
}

static inline int field_size(const struct grid *grid)
{
    return field_width(grid) * (grid->own.y1 - grid->own.y0 + 2);
}

static inline ptrdiff_t at(const struct grid *grid, int x, int y)
{
    return (ptrdiff_t)(y - grid->own.y0 + 1) * field_width(grid) + (x - grid->own.x0 + 1);
}

/* Fill the halo, corners included. */
void exchange_halo(const struct grid *grid, double field[]);

/* Copy a field from a grid to its narrower one, or back. Collective over the wider group. */
void redistribute(const struct grid *from, const double source[], const struct grid *to,
                  double target[]);

#endif
