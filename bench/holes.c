/* Collectives on data with holes.
 *
 * The bcast has every other double of its buffer. The alltoallw is a transpose of a parallel FFT:
 * from slabs along the first axis of an array of three dimensions, to slabs along the second.
 */
#include "call.h"
#include "support.h"

#include <stdlib.h>

enum kind { BCAST, TRANSPOSE };

static const struct call calls[] = {
    [BCAST] = {"bcast_vector", "MPI_Bcast", .sizing = VECTOR, .batched = true},
    [TRANSPOSE] = {"alltoallw_subarrays", "MPI_Alltoallw", .sizing = BLOCKS, .batched = true},
};

/* The calls of a batch share their buffers. */
struct state {
    enum kind kind;
    const struct team *team;
    int batch;
    int block[3]; /* the sides of what one member sends to another */
    size_t doubles;
    double serial;
    double *out, *in;
    MPI_Datatype *types; /* the vector, or the blocks that are sent and then those received */
    int type_count;
    int *ones, *zeros;
    MPI_Count *wide_ones;
    MPI_Aint *wide_zeros;
};

static void make_subarrays(struct state *s, int count)
{
    const int size = s->team->size;
    int side = 1;
    while (8 * side * side * side <= count)
        side *= 2;
    s->block[0] = s->block[1] = side;
    s->block[2] = count / side / side;
    s->doubles = (size_t)size * (size_t)(side * side * s->block[2]);
    for (int i = 0; i < 2 * size; i++) {
        const int cut = i < size; /* the axis along which a slab is cut into blocks */
        int slab[3] = {side, side, s->block[2]};
        int starts[3] = {0};
        slab[cut] *= size;
        starts[cut] = i % size * side;
        MPI_Type_create_subarray(3, slab, s->block, starts, MPI_ORDER_C, MPI_DOUBLE, &s->types[i]);
    }
}

static void *open_holes(const struct trial *trial)
{
    const size_t size = (size_t)trial->team->size;
    struct state *s = allocate(1, sizeof *s);
    *s = (struct state){.kind = (enum kind)trial_kind(trial),
                        .team = trial->team,
                        .batch = trial->batch,
                        .doubles = 2 * (size_t)trial->count,
                        .types = allocate(2 * size, sizeof(MPI_Datatype)),
                        .ones = allocate(size, sizeof(int)),
                        .zeros = allocate(size, sizeof(int)),
                        .wide_ones = allocate(size, sizeof(MPI_Count)),
                        .wide_zeros = allocate(size, sizeof(MPI_Aint))};
    s->type_count = s->kind == BCAST ? 1 : 2 * (int)size;
    if (s->kind == BCAST)
        MPI_Type_vector(trial->count, 1, 2, MPI_DOUBLE, s->types);
    else
        make_subarrays(s, trial->count);
    for (int i = 0; i < s->type_count; i++)
        MPI_Type_commit(&s->types[i]);
    for (size_t i = 0; i < size; i++)
        s->wide_ones[i] = s->ones[i] = 1;
    s->out = allocate(s->doubles, sizeof(double));
    s->in = allocate(s->doubles, sizeof(double));
    return s;
}

static void close_holes(void *state)
{
    struct state *s = state;
    for (int i = 0; i < s->type_count; i++)
        MPI_Type_free(&s->types[i]);
    void *const blocks[] = {s->out,   s->in,        s->types,      s->ones,
                            s->zeros, s->wide_ones, s->wide_zeros, s};
    for (size_t i = 0; i < LENGTH(blocks); i++)
        free(blocks[i]);
}

/* That of an element of the whole array, at a place in a member's slab along an axis. */
static double value_at(const struct state *s, int axis, size_t place)
{
    const size_t side = (size_t)s->block[0];
    const size_t whole = side * (size_t)s->team->size;
    const size_t first = side * (size_t)s->team->rank;
    const size_t row = place / (size_t)s->block[2];
    const size_t x = axis == 0 ? first + row / whole : row / side;
    const size_t y = axis == 0 ? row % whole : first + row % side;
    return s->serial +
           (double)((x * whole + y) * (size_t)s->block[2] + place % (size_t)s->block[2]);
}

static void prepare(void *state, uint32_t repetition)
{
    (void)repetition;
    struct state *s = state;
    const bool is_root = s->team->rank == s->team->root;
    s->serial++;
    if (s->kind == BCAST)
        fill_message(s->in, s->doubles, s->serial, s->team->root);
    for (size_t i = 0; s->kind == BCAST && !is_root && i < s->doubles; i += 2)
        s->in[i] = 0;
    for (size_t i = 0; s->kind == TRANSPOSE && i < s->doubles; i++)
        s->out[i] = value_at(s, 0, i);
}

static void run(void *state, enum side side)
{
    const struct state *s = state;
    const struct team *team = s->team;
    const MPI_Datatype *received = s->types + team->size;
    for (int i = 0; i < s->batch; i++) {
        if (s->kind == BCAST && side == LWGRP)
            lwgrp_comm_bcast(s->in, 1, s->types[0], team->root, &team->group);
        else if (s->kind == BCAST)
            MPI_Bcast(s->in, 1, s->types[0], team->root, team->comm);
        else if (side == LWGRP)
            lwgrp_comm_alltoallw(s->out, s->wide_ones, s->wide_zeros, s->types, s->in, s->wide_ones,
                                 s->wide_zeros, received, &team->group);
        else
            MPI_Alltoallw(s->out, s->ones, s->zeros, s->types, s->in, s->ones, s->zeros, received,
                          team->comm);
    }
}

static bool check(const void *state, enum side side)
{
    (void)side;
    const struct state *s = state;
    if (s->kind == BCAST)
        return is_message(s->in, s->doubles, s->serial, s->team->root);
    for (size_t i = 0; i < s->doubles; i++)
        if (s->in[i] != value_at(s, 1, i))
            return false;
    return true;
}

const struct family holes = {
    .name = "holes",
    .calls = calls,
    .length = LENGTH(calls),
    .open = open_holes,
    .prepare = prepare,
    .run = run,
    .check = check,
    .close = close_holes,
};
