/* Poisson's equation on the unit square, solved by multigrid V-cycles.
 *
 * A coarse grid has too little work for all members. So whenever the blocks get small, the grid
 * moves to a quarter of its group, until one member is left. The halos are messages by group rank,
 * and the move is a sparse exchange; grid.c has both. No level has an index, a communicator or a
 * tag of its own.
 */
#include "../allocate.h"
#include "grid.h"

#include <math.h>
#include <string.h>

enum { MOST_LEVELS = 64, SMALLEST_BLOCK = 8, SWEEPS = 2, CYCLES = 10 };

/* A grid with the equation -laplacian(u) = f, where u is 0 on the boundary. */
struct level {
    struct grid grid;
    double *u, *f, *residual;
};

/* The five-point formula is exact for a cubic, so only the solver can be the cause of an error. */
static double exact_u(double x, double y)
{
    return (x - x * x * x) * (y - y * y);
}

static double exact_f(double x, double y)
{
    return 6 * x * (y - y * y) + 2 * (x - x * x * x);
}

/* The caller's points, without the boundary. */
static struct box inner(const struct grid *grid)
{
    const struct box b = grid->own;
    return (struct box){b.x0 > 0 ? b.x0 : 1, b.x1, b.y0 > 0 ? b.y0 : 1, b.y1};
}

static double residual_at(const struct level *l, int x, int y)
{
    const ptrdiff_t i = at(&l->grid, x, y), width = field_width(&l->grid);
    const double *u = &l->u[i], n = l->grid.n;
    return l->f[i] - n * n * (4 * u[0] - u[-1] - u[1] - u[-width] - u[width]);
}

/* Red-black Gauss-Seidel. It leaves the halo of u up to date. */
static void smooth(const struct level *l)
{
    const struct box b = inner(&l->grid);
    const double n = l->grid.n;
    exchange_halo(&l->grid, l->u);
    for (int colour = 0; colour < 2 * SWEEPS; colour++) {
        for (int y = b.y0; y < b.y1; y++)
            for (int x = b.x0 + (b.x0 + y + colour) % 2; x < b.x1; x += 2)
                l->u[at(&l->grid, x, y)] += residual_at(l, x, y) / (4 * n * n);
        exchange_halo(&l->grid, l->u);
    }
}

/* Full weighting. */
static void restrict_residual(const struct level *fine, const struct level *coarse)
{
    struct box b = inner(&fine->grid);
    for (int y = b.y0; y < b.y1; y++)
        for (int x = b.x0; x < b.x1; x++)
            fine->residual[at(&fine->grid, x, y)] = residual_at(fine, x, y);
    exchange_halo(&fine->grid, fine->residual);

    const ptrdiff_t w = field_width(&fine->grid);
    b = inner(&coarse->grid);
    for (int y = b.y0; y < b.y1; y++) {
        for (int x = b.x0; x < b.x1; x++) {
            const double *r = &fine->residual[at(&fine->grid, 2 * x, 2 * y)];
            const double sides = r[-1] + r[1] + r[-w] + r[w];
            const double corners = r[-w - 1] + r[-w + 1] + r[w - 1] + r[w + 1];
            coarse->f[at(&coarse->grid, x, y)] = (4 * r[0] + 2 * sides + corners) / 16;
        }
    }
}

/* Bilinear interpolation. */
static void add_correction(const struct level *coarse, const struct level *fine)
{
    const struct box b = inner(&fine->grid);
    for (int y = b.y0; y < b.y1; y++) {
        for (int x = b.x0; x < b.x1; x++) {
            const double *e = &coarse->u[at(&coarse->grid, x / 2, y / 2)];
            const ptrdiff_t east = x % 2, north = (ptrdiff_t)(y % 2) * field_width(&coarse->grid);
            fine->u[at(&fine->grid, x, y)] += (e[0] + e[east] + e[north] + e[east + north]) / 4;
        }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as there are levels */
static void v_cycle(const struct level *l)
{
    if (!has_part_in(&l->grid))
        return;
    if (l->grid.n == 2) {
        smooth(l); /* which solves for the one point that is left */
        return;
    }
    const struct level *next = l + 1;
    memset(next->u, 0, (size_t)field_size(&next->grid) * sizeof *next->u);
    if (next->grid.n == l->grid.n) {
        redistribute(&l->grid, l->f, &next->grid, next->f);
        v_cycle(next);
        redistribute(&next->grid, next->u, &l->grid, l->u);
        exchange_halo(&l->grid, l->u);
    } else {
        smooth(l);
        restrict_residual(l, next);
        v_cycle(next);
        add_correction(next, l);
        smooth(l);
    }
}

static struct level level_on(struct grid grid)
{
    const int size = field_size(&grid);
    return (struct level){grid, allocate(size, sizeof(double)), allocate(size, sizeof(double)),
                          allocate(size, sizeof(double))};
}

/* Make the levels that the caller has a part in, and the first that it has not. Returns how many.
 */
static int make_levels(const lwgrp_comm *world, struct level levels[])
{
    int blocks[2] = {0, 0}, n = 64, count = 1;
    MPI_Dims_create(world->ring.group_size, 2, blocks);
    while (n < SMALLEST_BLOCK * blocks[0])
        n *= 2;
    levels[0] = level_on(grid_on(world, n, blocks[0], blocks[1]));
    for (const struct grid *g = &levels[0].grid; has_part_in(g) && g->n > 2;
         g = &levels[count++].grid) {
        const bool too_small = g->columns > 1 && g->n < SMALLEST_BLOCK * g->columns;
        levels[count] = level_on(too_small ? grid_narrower(g) : grid_coarser(g));
    }
    return count;
}

static double largest_error(const struct level *l)
{
    const struct box b = l->grid.own;
    const double h = 1.0 / l->grid.n;
    double largest = 0;
    for (int y = b.y0; y < b.y1; y++) {
        for (int x = b.x0; x < b.x1; x++) {
            const double error = fabs(l->u[at(&l->grid, x, y)] - exact_u(x * h, y * h));
            largest = isnan(error) ? INFINITY : fmax(largest, error);
        }
    }
    lwgrp_comm_allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, &l->grid.group);
    return largest;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    lwgrp_comm world;
    lwgrp_comm_create(MPI_COMM_WORLD, &world);
    struct level levels[MOST_LEVELS];
    const int count = make_levels(&world, levels);

    const struct grid *finest = &levels[0].grid;
    for (int y = finest->own.y0; y < finest->own.y1; y++)
        for (int x = finest->own.x0; x < finest->own.x1; x++)
            levels[0].f[at(finest, x, y)] = exact_f((double)x / finest->n, (double)y / finest->n);
    for (int cycle = 0; cycle < CYCLES; cycle++)
        v_cycle(levels);
    /* Each cycle should divide the error by more than ten. */
    const double error = largest_error(levels);
    const bool right = error < 1e-11;

    for (const struct level *l = levels; l < levels + count && world.ring.group_rank == 0; l++)
        printf("%4d x %-4d cells on %d x %d members\n", l->grid.n, l->grid.n, l->grid.columns,
               l->grid.rows);
    if (world.ring.group_rank == 0)
        printf("The largest error after %d cycles is %.1e: %s\n", CYCLES, error,
               right ? "right" : "wrong");

    for (struct level *l = levels; l < levels + count; l++) {
        grid_free(&l->grid);
        free(l->u);
        free(l->f);
        free(l->residual);
    }
    lwgrp_comm_free(&world);
    MPI_Finalize();
    return !right;
}
