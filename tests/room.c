/* Arguments that MPI libraries accept though less data moves than they describe: a receive count
 * with room to spare, and no datatype for no elements. */
#include <stdlib.h>

#include "support/affine.h"
#include "support/post.h"
#include "support/shapes.h"

enum { LONGEST = 3000, SLOT = 2 * (LONGEST + 700), UNWRITTEN = -1 };

/* Blocks are empty, short enough to be relayed, or long, and so is the room beside them. */
static int sent_count(int round, int from, int to)
{
    static const int counts[] = {0, 2, 255, 257, LONGEST};
    return counts[mix(mix((uint64_t)round, from), to) % LENGTH(counts)];
}

static int spare_count(int round, int from, int to)
{
    static const int counts[] = {0, 8, 700};
    return counts[mix(mix((uint64_t)round + 1000, to), from) % LENGTH(counts)];
}

typedef enum { GATHERV, SCATTERV, ALLTOALLV, ALLTOALLW, FORMS } Form;

typedef struct {
    Form form;
    int round, root, stride; /* of the ints in a buffer */
    int *out, *in;
    int sent[MAX_RANKS], room[MAX_RANKS], displs[MAX_RANKS];
} Blocks;

static bool moves(const Blocks *b, int from, int to)
{
    return b->form == GATHERV ? to == b->root : b->form != SCATTERV || from == b->root;
}

static int value_of(int from, int to, int i)
{
    return (from * MAX_RANKS + to) * LONGEST + i;
}

static void fill(Blocks *b, const Shape *s)
{
    b->out = allocate((size_t)s->size * SLOT, sizeof(int));
    b->in = allocate((size_t)s->size * SLOT, sizeof(int));
    for (int other = 0; other < s->size; other++) {
        const int coming = sent_count(b->round, other, s->rank);
        const bool must_be_exact = b->form >= ALLTOALLV && coming == 0 && other != s->rank;
        b->sent[other] = sent_count(b->round, s->rank, other);
        b->room[other] = coming + (must_be_exact ? 0 : spare_count(b->round, other, s->rank));
        b->displs[other] = other * SLOT / b->stride;
        for (int i = 0; i < SLOT; i++) {
            b->out[other * SLOT + i] = value_of(s->rank, other, i / b->stride);
            b->in[other * SLOT + i] = UNWRITTEN;
        }
    }
}

/* The receiver's elements have two ints, so a block of odd length ends within one. */
static int alltoallw(const Blocks *b, MPI_Datatype type, const Shape *s)
{
    MPI_Count counts[2][MAX_RANKS];
    MPI_Aint displs[MAX_RANKS];
    MPI_Datatype types[2][MAX_RANKS];
    MPI_Datatype pair;
    OK(MPI_Type_contiguous(2, type, &pair));
    OK(MPI_Type_commit(&pair));
    for (int other = 0; other < s->size; other++) {
        counts[0][other] = b->sent[other];
        counts[1][other] = (b->room[other] + 1) / 2;
        displs[other] = (MPI_Aint)sizeof(int) * other * SLOT;
        types[0][other] = b->sent[other] > 0 ? type : MPI_DATATYPE_NULL;
        types[1][other] = b->room[other] > 0 ? pair : MPI_DATATYPE_NULL;
    }
    const int error = lwgrp_comm_alltoallw(b->out, counts[0], displs, types[0], b->in, counts[1],
                                           displs, types[1], &s->comm);
    OK(MPI_Type_free(&pair));
    return error;
}

static int call(const Blocks *b, MPI_Datatype type, const Shape *s)
{
    const int root = b->root;
    const ptrdiff_t roots_slot = (ptrdiff_t)root * SLOT;
    switch (b->form) {
    case GATHERV:
        return lwgrp_comm_gatherv(b->out + roots_slot, b->sent[root], b->in, b->room, b->displs,
                                  type, root, &s->comm);
    case SCATTERV:
        return lwgrp_comm_scatterv(b->out, b->sent, b->displs, b->in + roots_slot, b->room[root],
                                   type, root, &s->comm);
    case ALLTOALLV:
        return lwgrp_comm_alltoallv(b->out, b->sent, b->displs, b->in, b->room, b->displs, type,
                                    &s->comm);
    default:
        return alltoallw(b, type, s);
    }
}

static void check_and_free(Blocks *b, const Shape *s)
{
    for (int from = 0; from < s->size; from++) {
        const int count = moves(b, from, s->rank) ? sent_count(b->round, from, s->rank) : 0;
        for (int i = 0; i < SLOT; i++) {
            const bool written = i % b->stride == 0 && i / b->stride < count;
            expect_eq(b->in[from * SLOT + i],
                      written ? value_of(from, s->rank, i / b->stride) : UNWRITTEN);
        }
    }
    free(b->out);
    free(b->in);
}

START_TEST(a_block_may_be_shorter_than_its_room_and_the_rest_stays_unwritten)
{
    static const char *const recipes[] = {"create", "create shuffle", "borrow"};
    MPI_Datatype spaced;
    OK(MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced));
    OK(MPI_Type_commit(&spaced));
    for (int i = 0; i < LENGTH(recipes); i++) {
        Shape s = make_shape(recipes[i], 1);
        for (int round = 0; round < 12 * FORMS; round++) {
            Blocks b = {.form = (Form)(round % FORMS),
                        .round = round,
                        .root = (int)(mix(7, round) % (uint64_t)s.size),
                        .stride = round / FORMS % 2 + 1};
            trying("round %d on %s", round, s.recipe);
            fill(&b, &s);
            OK(call(&b, b.stride == 1 ? MPI_INT : spaced, &s));
            check_and_free(&b, &s);
        }
        expect_composition(&s.comm, 1);
        free_shape(&s);
    }
    OK(MPI_Type_free(&spaced));
}
END_TEST

START_TEST(no_elements_need_no_datatype)
{
    Shape s = make_shape("create", 1);
    const lwgrp_comm *comm = &s.comm;
    MPI_Datatype none = MPI_DATATYPE_NULL;
    const int zeros[MAX_RANKS] = {0};
    lwgrp_request request;
    MPI_Status status;
    OK(lwgrp_comm_irecv(NULL, 0, none, left_of(comm), 1, comm, &status, &request));
    OK(lwgrp_comm_ssend(NULL, 0, none, right_of(comm), 1, comm));
    OK(lwgrp_wait(&request));
    expect_status(&status, left_of(comm), 1, 0);
    OK(lwgrp_comm_sendrecv(NULL, 0, none, right_of(comm), 2, NULL, 0, none, left_of(comm), 2, comm,
                           &status));
    expect_status(&status, left_of(comm), 2, 0);

    OK(lwgrp_comm_bcast(NULL, 0, none, 0, comm));
    OK(lwgrp_comm_gather(NULL, NULL, 0, none, 0, comm));
    OK(lwgrp_comm_scatter(NULL, NULL, 0, none, 0, comm));
    OK(lwgrp_comm_allgather(NULL, NULL, 0, none, comm));
    OK(lwgrp_comm_alltoall(NULL, NULL, 0, none, comm));
    OK(lwgrp_comm_scatterv(NULL, zeros, zeros, NULL, 0, none, 0, comm));
    OK(lwgrp_comm_allgatherv(NULL, NULL, zeros, zeros, none, comm));
    OK(lwgrp_comm_alltoallv(NULL, zeros, zeros, NULL, zeros, zeros, none, comm));

    const int only_first[MAX_RANKS] = {1};
    const bool is_root = s.rank == 0;
    int got = 0;
    OK(lwgrp_comm_gatherv(&job_size, is_root, &got, only_first, zeros, is_root ? MPI_INT : none, 0,
                          comm));
    expect_eq(got, is_root ? job_size : 0);
    free_shape(&s);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_block_may_be_shorter_than_its_room_and_the_rest_stays_unwritten,
      no_elements_need_no_datatype)
