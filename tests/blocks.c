/* Collectives whose two sides have different datatypes, against MPI's own. */
#include <lwgrp/blocks.h>
#include <stdlib.h>
#include <string.h>

#include "support/shapes.h"

enum { GATHER, SCATTER, ALLGATHER, ALLTOALL, CALLS };

/* A unit is two ints. Each of these holds one, in an extent of four ints. */
enum { UNIT_EXTENT = 4, LAYOUTS = 3 };
static MPI_Datatype layouts[LAYOUTS];

static void make_layouts(void)
{
    static const int places[LAYOUTS][2] = {{0, 1}, {0, 2}, {3, 1}};
    for (int i = 0; i < LAYOUTS; i++) {
        MPI_Datatype pair;
        OK(MPI_Type_create_indexed_block(2, 1, places[i], MPI_INT, &pair));
        OK(MPI_Type_create_resized(pair, 0, UNIT_EXTENT * sizeof(int), &layouts[i]));
        OK(MPI_Type_commit(&layouts[i]));
        OK(MPI_Type_free(&pair));
    }
}

typedef struct {
    lwgrp_blocks blocks;
    int counts[MAX_RANKS], displs[MAX_RANKS];
    size_t bytes;
} Side;

/* Its layout is one of those above, or plain ints. Varied blocks lie in reverse order. */
static void draw_side(Side *side, lwgrp_shape shape, int units, int size, uint64_t seed)
{
    const int layout = draw(&seed, LAYOUTS + 1);
    const int count = layout < LAYOUTS ? units : 2 * units;
    for (int i = 0; i < size; i++) {
        side->counts[i] = count;
        side->displs[i] = (shape == LWGRP_EQUAL_BLOCKS ? i : size - 1 - i) * count;
    }
    side->bytes = (size_t)size * (size_t)units * UNIT_EXTENT * sizeof(int);
    side->blocks = (lwgrp_blocks){shape,
                                  allocate(side->bytes, 1),
                                  count,
                                  layout < LAYOUTS ? layouts[layout] : MPI_INT,
                                  .counts = side->counts,
                                  .displs = side->displs};
    fill_randomly(seed, side->blocks.buf, side->bytes);
}

static int gather(const lwgrp_blocks *s, const lwgrp_blocks *r, void *into, int root, MPI_Comm comm)
{
    return MPI_Gatherv(s->buf, s->counts[0], s->type, into, r->counts, r->displs, r->type, root,
                       comm);
}

static int call_mpi(int call, const lwgrp_blocks *s, const lwgrp_blocks *r, void *into, int root,
                    MPI_Comm comm)
{
    switch (call) {
    case GATHER:
        return gather(s, r, into, root, comm);
    case SCATTER:
        return MPI_Scatterv(s->buf, s->counts, s->displs, s->type, into, r->counts[0], r->type,
                            root, comm);
    case ALLGATHER:
        /* In Open MPI 4.1's MPI_Allgatherv, members with different datatypes can hang. */
        for (root = 0; root < job_size; root++)
            OK(gather(s, r, into, root, comm));
        return MPI_SUCCESS;
    default:
        return MPI_Alltoallv(s->buf, s->counts, s->displs, s->type, into, r->counts, r->displs,
                             r->type, comm);
    }
}

static int call_lwgrp(int call, const lwgrp_blocks *send, const lwgrp_blocks *recv, int root,
                      const lwgrp_comm *comm, lwgrp_request *request)
{
    switch (call) {
    case GATHER:
        return lwgrp_comm_gather_blocks(send, recv, root, comm, request);
    case SCATTER:
        return lwgrp_comm_scatter_blocks(send, recv, root, comm, request);
    case ALLGATHER:
        return lwgrp_comm_allgather_blocks(send, recv, comm, request);
    default:
        return lwgrp_comm_alltoall_blocks(send, recv, comm, request);
    }
}

static void compare(int call, const Shape *s, uint64_t seed)
{
    static const int lengths[] = {0, 1, 30, 5000};
    const int units = lengths[draw(&seed, LENGTH(lengths))];
    const int root = draw(&seed, s->size);
    const lwgrp_shape shape = draw(&seed, 2) ? LWGRP_EQUAL_BLOCKS : LWGRP_VARIED_BLOCKS;
    const bool blocks = draw(&seed, 2);
    Side send;
    Side recv;
    draw_side(&send, call == SCATTER || call == ALLTOALL ? shape : LWGRP_EQUAL_BLOCKS, units,
              s->size, mix(seed, s->rank));
    draw_side(&recv, call == SCATTER ? LWGRP_EQUAL_BLOCKS : shape, units, s->size,
              mix(seed, -1 - s->rank));
    void *wanted = memcpy(allocate(recv.bytes, 1), recv.blocks.buf, recv.bytes);
    OK(call_mpi(call, &send.blocks, &recv.blocks, wanted, root, s->twin));
    lwgrp_request request = LWGRP_REQUEST_NULL;
    OK(call_lwgrp(call, &send.blocks, &recv.blocks, root, &s->comm, blocks ? NULL : &request));
    OK(lwgrp_wait(&request));
    expect(memcmp(recv.blocks.buf, wanted, recv.bytes) == 0, "the result differs from MPI's");
    free(wanted);
    free(send.blocks.buf);
    free(recv.blocks.buf);
}

START_TEST(each_side_may_have_its_own_datatype)
{
    enum { ROUNDS = 40 };
    Shape s = make_shape("create shuffle", 1);
    make_layouts();
    for (int i = 0; i < CALLS * ROUNDS; i++) {
        trying("case %d", i);
        compare(i % CALLS, &s, mix(1, i));
    }
    for (int i = 0; i < LAYOUTS; i++)
        OK(MPI_Type_free(&layouts[i]));
    free_shape(&s);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, each_side_may_have_its_own_datatype)
