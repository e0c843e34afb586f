/* The collectives that fold data, with MPI's operations and with one that does not commute. */
#include <string.h>

#include "data.h"
#include "forms.h"

/* A unit is the map x -> ax + b modulo 2^32. Its second int is halfway through its extent. */
static void compose(void *in, void *inout, Count *count, MPI_Datatype *type)
{
    MPI_Aint lower, extent;
    MPI_Type_get_extent(*type, &lower, &extent);
    const size_t b = (size_t)extent / sizeof(int) / 2;
    const unsigned *first = in;
    unsigned *then = inout;
    for (Count i = 0; i < *count; i++, first += 2 * b, then += 2 * b) {
        then[b] += (then[0] | 1) * first[b];
        then[0] = (then[0] | 1) * (first[0] | 1);
    }
}

typedef struct {
    Buffer in, out;
    const void *in_data;
    MPI_Op op;
    bool own_op, in_place;
} Fold;

/* The input has @p n blocks of the given sizes. The output has room for the same. */
static Fold new_fold(Player *p, int n, const int units[], bool in_place)
{
    const MPI_Op ops[] = {MPI_SUM, MPI_MAX, MPI_BXOR, MPI_MINLOC, MPI_OP_NULL, MPI_OP_NULL};
    Fold f = {.op = ops[pick(p, LENGTH(ops))]};
    Layout layout = f.op == MPI_MINLOC ? (Layout){MPI_2INT, 1, 2} : layouts[PLAIN];
    f.own_op = f.op == MPI_OP_NULL;
    if (f.own_op) {
        /* MPICH's reduce-scatter writes past its own buffers if the datatype has holes. */
        layout = layouts[pick(p, 2) && n == 1 ? WITH_HOLES : PAIRS];
        SIZED(MPI_Op_create)(compose, false, &f.op);
    }
    f.in = new_ragged_buffer(p, layout, n, units);
    f.out = new_ragged_buffer(p, layout, n, units);
    f.in_place = in_place;
    if (in_place)
        memcpy(f.out.data, f.in.data, f.in.length * sizeof(int));
    /* MPICH 4.0's MPI_Reduce can crash in place. */
    f.in_data = in_place && !may_be_mpis(p) ? MPI_IN_PLACE : f.in.data;
    return f;
}

static Fold new_simple_fold(Player *p, bool may_be_in_place)
{
    const int units = pick_units(p);
    return new_fold(p, 1, &units, pick(p, 3) == 0 && may_be_in_place);
}

static void note_fold(const Player *p, Fold *f)
{
    note_and_free(p, &f->in);
    note_and_free(p, &f->out);
    if (f->own_op)
        MPI_Op_free(&f->op);
}

#define FOLD(f) (f).in_data, (f).out.data, (f).in.count, (f).in.type, (f).op

static void reduce(Player *p)
{
    const int root = pick(p, p->size);
    Fold f = new_simple_fold(p, p->rank == root);
    COLLECTIVE(p, Reduce, reduce, FOLD(f), root);
    if (p->rank != root)
        f.out.length = 0;
    note_fold(p, &f);
}

static void allreduce(Player *p)
{
    Fold f = new_simple_fold(p, true);
    COLLECTIVE(p, Allreduce, allreduce, FOLD(f));
    note_fold(p, &f);
}

static void scan(Player *p)
{
    Fold f = new_simple_fold(p, true);
    COLLECTIVE(p, Scan, scan, FOLD(f));
    note_fold(p, &f);
}

static void exscan(Player *p)
{
    Fold f = new_simple_fold(p, true);
    COLLECTIVE(p, Exscan, exscan, FOLD(f));
    if (p->rank == 0)
        f.out.length = 0;
    note_fold(p, &f);
}

/* In place, only the caller's block of the result is defined. */
static void note_scattered(const Player *p, Fold *f)
{
    MPI_Aint lower, extent;
    MPI_Type_get_extent(f->out.type, &lower, &extent);
    if (f->in_place)
        f->out.length = (size_t)(f->out.counts[p->rank] * extent) / sizeof(int);
    note_fold(p, f);
}

static Fold new_scattered_fold(Player *p, bool equal_blocks)
{
    const int most = pick_units(p);
    int units[MAX_RANKS] = {0};
    for (int i = 0; i < p->size; i++)
        units[i] = equal_blocks ? most : pick_for(p, i, 0, most + 1);
    return new_fold(p, p->size, units, pick(p, 3) == 0);
}

static void reduce_scatter(Player *p)
{
    Fold f = new_scattered_fold(p, false);
    COLLECTIVE(p, Reduce_scatter, reduce_scatter, f.in_data, f.out.data, f.in.counts, f.in.type,
               f.op);
    note_scattered(p, &f);
}

static void reduce_scatter_block(Player *p)
{
    Fold f = new_scattered_fold(p, true);
    COLLECTIVE(p, Reduce_scatter_block, reduce_scatter_block, FOLD(f));
    note_scattered(p, &f);
}

const Step reduction_steps[] = {STEP(reduce), STEP(allreduce),      STEP(scan),
                                STEP(exscan), STEP(reduce_scatter), STEP(reduce_scatter_block),
                                {0}};
