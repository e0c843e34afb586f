/* Long messages whose datatypes have holes, against MPI's own packing. Needs 2 ranks. */
#include <stdlib.h>
#include <string.h>

#include "support/ledger.h"
#include "support/shapes.h"

typedef struct {
    MPI_Datatype type;
    int count;
    bool is_rows;
} Data;

enum { DATA_KINDS = 14, KINDS_OF_ROWS = 12, ROOM = 8 << 20 };

static MPI_Datatype subarray(const int subsizes[], int order)
{
    MPI_Datatype type;
    OK(MPI_Type_create_subarray(3, (const int[]){50, 60, 70}, subsizes,
                                (const int[]){50 - subsizes[0], 0, 70 - subsizes[2]}, order,
                                MPI_DOUBLE, &type));
    return type;
}

static MPI_Datatype five_dimensions(void)
{
    MPI_Datatype type;
    OK(MPI_Type_create_subarray(5, (const int[]){9, 8, 7, 11, 13}, (const int[]){7, 5, 6, 10, 3},
                                (const int[]){1, 2, 0, 1, 4}, MPI_ORDER_C, MPI_DOUBLE, &type));
    return type;
}

static Data make_data(int kind)
{
    Data d = {MPI_DATATYPE_NULL, 1, kind < KINDS_OF_ROWS};
    MPI_Datatype inner;
    OK(MPI_Type_vector(300, 3, 7, MPI_INT, &inner));
    /* clang-format off */
    switch (kind) {
    case 0: OK(MPI_Type_vector(40000, 1, 3, MPI_DOUBLE, &d.type)); break;
    case 1: OK(MPI_Type_vector(9, 30001, 30011, MPI_CHAR, &d.type)); break;
    case 2: OK(MPI_Type_create_hvector(1500, 13, 17, MPI_CHAR, &d.type)); break;
    case 3: OK(MPI_Type_create_resized(MPI_FLOAT, 0, 12, &d.type)); d.count = 70000; break;
    case 4: OK(MPI_Type_create_resized(inner, 0, 8400, &d.type)); d.count = 50; break;
    case 5: d.type = subarray((const int[]){50, 60, 2}, MPI_ORDER_C); break;
    case 6: d.type = subarray((const int[]){50, 3, 69}, MPI_ORDER_FORTRAN); break;
    case 7: d.type = subarray((const int[]){1, 59, 68}, MPI_ORDER_C); break;
    case 8: d.type = subarray((const int[]){40, 50, 60}, MPI_ORDER_C); break;
    case 9: OK(MPI_Type_dup(inner, &d.type)); d.count = 50; break;
    case 10: d.type = five_dimensions(); break;
    case 11: OK(MPI_Type_vector(20, 2, 3, inner, &d.type)); d.count = 3; break;
    case 12: OK(MPI_Type_vector(5000, 2, -3, MPI_INT, &d.type)); break;
    default: OK(MPI_Type_contiguous(9000, MPI_SHORT_INT, &d.type));
    }
    /* clang-format on */
    OK(MPI_Type_free(&inner));
    OK(MPI_Type_commit(&d.type));
    return d;
}

static long length_of(const Data *d)
{
    int bytes = 0;
    OK(MPI_Type_size(d->type, &bytes));
    return (long)bytes * d->count;
}

static char *filled(int seed)
{
    char *memory = allocate(ROOM / 4, 4);
    for (int i = 0; i < ROOM / 4; i++)
        ((uint32_t *)memory)[i] = (uint32_t)(i + seed) * 2654435761U;
    return memory;
}

typedef enum { BLOCKING, NONBLOCKING, UNEXPECTED, WAYS } Way;

static void pass(const Data *d, Way way, const lwgrp_comm *comm, char *buf)
{
    lwgrp_request request = LWGRP_REQUEST_NULL;
    if (job_rank == 0 && way == BLOCKING)
        OK(lwgrp_comm_send(buf, d->count, d->type, 1, 0, comm));
    else if (job_rank == 0)
        OK(lwgrp_comm_isend(buf, d->count, d->type, 1, 0, comm, &request));
    if (job_rank == 1 && way == UNEXPECTED)
        OK(lwgrp_comm_probe(0, 0, comm, MPI_STATUS_IGNORE));
    if (job_rank == 1)
        OK(lwgrp_comm_irecv(buf, d->count, d->type, 0, 0, comm, MPI_STATUS_IGNORE, &request));
    OK(lwgrp_wait(&request));
}

/* The data lies in the middle of its memory, since a stride may be negative. */
START_TEST(a_message_with_holes_writes_what_mpi_would_and_nothing_else)
{
    Shape s = make_shape("create", 1);
    char *sent = filled(0), *before = filled(1), *right = filled(1), *got = filled(1);
    char *packed = allocate(ROOM, 1);
    for (int i = 0; i < DATA_KINDS * WAYS; i++) {
        Data d = make_data(i / WAYS);
        int bytes = 0, position = 0;
        trying("kind %d, way %d", i / WAYS, i % WAYS);
        memcpy(right, before, ROOM);
        memcpy(got, before, ROOM);
        OK(MPI_Pack(sent + ROOM / 2, d.count, d.type, packed, ROOM, &bytes, MPI_COMM_WORLD));
        OK(MPI_Unpack(packed, bytes, &position, right + ROOM / 2, d.count, d.type, MPI_COMM_WORLD));
        pass(&d, (Way)(i % WAYS), &s.comm, (job_rank == 0 ? sent : got) + ROOM / 2);
        expect(job_rank == 0 || memcmp(got, right, ROOM) == 0, "the receiver's memory is wrong");
        OK(MPI_Type_free(&d.type));
    }
    free(sent), free(before), free(right), free(got), free(packed);
    free_shape(&s);
}
END_TEST

START_TEST(a_blocking_message_of_rows_on_a_node_takes_no_packed_copy)
{
    tune("shared=1M,shared.eager=0,scratch=0");
    Shape s = make_shape("create", 1);
    char *memory = filled(job_rank);
    for (int kind = 0; kind < DATA_KINDS; kind++) {
        Data d = make_data(kind);
        trying("kind %d", kind);
        const long heap = ledger.bytes;
        ledger.peak_bytes = heap;
        pass(&d, BLOCKING, &s.comm, memory + ROOM / 2);
        expect_eq(ledger.peak_bytes - heap < length_of(&d), d.is_rows);
        OK(MPI_Type_free(&d.type));
    }
    free(memory);
    free_shape(&s);
}
END_TEST

/* Each member sends `out` to both, and has room for `in` from each. */
static void transpose(const Data *out, const Data *in, const char *from, char *to, bool blocks,
                      const lwgrp_comm *comm)
{
    const MPI_Count send_counts[] = {out->count, out->count}, counts[] = {in->count, in->count};
    const MPI_Aint send_places[] = {ROOM / 2, ROOM / 2}, places[] = {ROOM / 4, 3 * ROOM / 4};
    const MPI_Datatype send_types[] = {out->type, out->type}, types[] = {in->type, in->type};
    lwgrp_request request = LWGRP_REQUEST_NULL;
    OK(blocks ? lwgrp_comm_alltoallw(from, send_counts, send_places, send_types, to, counts, places,
                                     types, comm)
              : lwgrp_comm_ialltoallw(from, send_counts, send_places, send_types, to, counts,
                                      places, types, comm, &request));
    OK(lwgrp_wait(&request));
}

/* The two sides are cut into rows in different ways, and both have N doubles. */
static Data make_block(int kind)
{
    enum { N = 40 * 50 * 12 };
    Data d = {MPI_DATATYPE_NULL, 1, true};
    /* clang-format off */
    switch (kind) {
    case 0: d.type = subarray((const int[]){40, 50, 12}, MPI_ORDER_C); break;
    case 1: d.type = subarray((const int[]){12, 40, 50}, MPI_ORDER_C); break;
    case 2: OK(MPI_Type_vector(N, 1, 2, MPI_DOUBLE, &d.type)); break;
    case 3: OK(MPI_Type_vector(8, N / 8, N / 7, MPI_DOUBLE, &d.type)); break;
    case 4: OK(MPI_Type_contiguous(N, MPI_DOUBLE, &d.type)); break;
    default: OK(MPI_Type_vector(N / 4, 4, -5, MPI_DOUBLE, &d.type)); d.is_rows = false;
    }
    /* clang-format on */
    OK(MPI_Type_commit(&d.type));
    return d;
}

enum { BLOCK_KINDS = 6 };

START_TEST(a_collective_copies_between_any_two_layouts_and_packs_no_rows)
{
    tune("scratch=0,shared.eager=0");
    Shape s = make_shape("create", 1);
    char *sent[] = {filled(0), filled(5)}, *right = filled(1), *got = filled(1);
    char *packed = allocate(ROOM, 1);
    int is_on_node = false;
    OK(lwgrp_comm_shares_memory(&s.comm, 1 - job_rank, &is_on_node));
    for (int i = 0; i < 2 * BLOCK_KINDS * BLOCK_KINDS; i++) {
        Data out = make_block(i / 2 % BLOCK_KINDS), in = make_block(i / 2 / BLOCK_KINDS);
        trying("case %d", i);
        for (int rank = 0; rank < 2; rank++) {
            int bytes = 0;
            OK(MPI_Pack(sent[rank] + ROOM / 2, 1, out.type, packed, ROOM, &bytes, MPI_COMM_WORLD));
            OK(MPI_Unpack(packed, bytes, &(int){0}, right + ROOM / 4 + rank * ROOM / 2, 1, in.type,
                          MPI_COMM_WORLD));
        }
        const long heap = ledger.bytes;
        ledger.peak_bytes = heap;
        transpose(&out, &in, sent[job_rank], got, i % 2, &s.comm);
        expect(memcmp(got, right, ROOM) == 0, "the receiver's memory is wrong");
        if (is_on_node && i % 2)
            expect_eq(ledger.peak_bytes - heap < length_of(&out), out.is_rows && in.is_rows);
        /* The next case must not find its result there already. */
        char *other = sent[0];
        sent[0] = sent[1];
        sent[1] = other;
        OK(MPI_Type_free(&out.type));
        OK(MPI_Type_free(&in.type));
    }
    free(sent[0]), free(sent[1]), free(right), free(got), free(packed);
    free_shape(&s);
}
END_TEST

/* MPI gives the handle of each type to the next, whose rows differ. */
START_TEST(a_type_that_is_used_again_is_not_taken_for_the_next_with_its_handle)
{
    enum { COUNT = 4, ROOM_FOR_ONE = 40 };
    Shape s = make_shape("create", 1);
    for (int stride = 2; stride < 10; stride++) {
        MPI_Datatype type;
        OK(MPI_Type_vector(COUNT, 1, stride, MPI_INT, &type));
        OK(MPI_Type_commit(&type));
        for (int use = 0; use < 4; use++) {
            int data[ROOM_FOR_ONE];
            for (int i = 0; i < ROOM_FOR_ONE; i++)
                data[i] = job_rank == 0 ? i + use : -1;
            OK(lwgrp_comm_bcast(data, 1, type, 0, &s.comm));
            for (int i = 0; job_rank == 1 && i < ROOM_FOR_ONE; i++)
                expect_eq(data[i], i % stride == 0 && i < COUNT * stride ? i + use : -1);
        }
        OK(MPI_Type_free(&type));
    }
    free_shape(&s);
}
END_TEST

START_TEST(a_bcast_an_allgather_and_a_nonblocking_send_of_rows_take_no_packed_copy)
{
    enum { N = 6000 };
    tune("scratch=0,shared=1M,shared.eager=64K");
    Shape s = make_shape("create", 1);
    char *memory = filled(job_rank);
    Data d = {MPI_DATATYPE_NULL, 1, true};
    OK(MPI_Type_vector(N, 1, 2, MPI_DOUBLE, &d.type));
    OK(MPI_Type_commit(&d.type));
    const long heap = ledger.bytes;
    ledger.peak_bytes = heap;
    OK(lwgrp_comm_bcast(memory, 1, d.type, 0, &s.comm));
    OK(lwgrp_comm_allgather(memory, memory + ROOM / 2, 1, d.type, &s.comm));
    lwgrp_request request = LWGRP_REQUEST_NULL;
    if (job_rank == 1)
        OK(lwgrp_comm_irecv(memory, 1, d.type, 0, 0, &s.comm, MPI_STATUS_IGNORE, &request));
    OK(MPI_Barrier(MPI_COMM_WORLD));
    if (job_rank == 0)
        OK(lwgrp_comm_isend(memory, 1, d.type, 1, 0, &s.comm, &request));
    OK(lwgrp_wait(&request));
    expect(ledger.peak_bytes - heap < length_of(&d), "%ld bytes", ledger.peak_bytes - heap);
    OK(MPI_Type_free(&d.type));
    free(memory);
    free_shape(&s);
}
END_TEST

START_TEST(scratch_memory_is_used_again_and_kept_within_its_bound)
{
    enum { BOUND = 1 << 20 };
    tune("scratch=%d", BOUND);
    Shape s = make_shape("create", 1);
    char *memory = filled(job_rank);
    const long heap = ledger.bytes;
    for (int count = 5000; count < 20000; count += 1000) {
        Data d = {MPI_DATATYPE_NULL, 1, false};
        OK(MPI_Type_vector(count, 1, -2, MPI_DOUBLE, &d.type));
        OK(MPI_Type_commit(&d.type));
        for (int again = 0; again < 2; again++) {
            const long before = ledger.bytes;
            ledger.peak_bytes = before;
            OK(lwgrp_comm_bcast(memory + ROOM / 2, 1, d.type, 0, &s.comm));
            expect(!again || ledger.peak_bytes - before < length_of(&d),
                   "the call has allocated again");
        }
        expect(ledger.bytes - heap < BOUND + BOUND / 8, "%ld bytes are kept", ledger.bytes - heap);
        OK(MPI_Type_free(&d.type));
    }
    free(memory);
    free_shape(&s);
}
END_TEST

START_TEST(a_shorter_message_may_end_within_a_row)
{
    enum { ROWS = 100, ROW = 100, STRIDE = 128, SENT = 5050 };
    static char data[ROWS * STRIDE];
    Shape s = make_shape("create", 1);
    MPI_Datatype rows;
    OK(MPI_Type_vector(ROWS, ROW, STRIDE, MPI_CHAR, &rows));
    OK(MPI_Type_commit(&rows));
    memset(data, job_rank == 0, sizeof data);
    OK(job_rank == 0 ? lwgrp_comm_send(data, SENT, MPI_CHAR, 1, 0, &s.comm)
                     : lwgrp_comm_recv(data, 1, rows, 0, 0, &s.comm, MPI_STATUS_IGNORE));
    for (int i = 0; job_rank == 1 && i < ROWS * STRIDE; i++)
        expect_eq(data[i], i % STRIDE < ROW && i / STRIDE * ROW + i % STRIDE < SENT);
    OK(MPI_Type_free(&rows));
    free_shape(&s);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_message_with_holes_writes_what_mpi_would_and_nothing_else,
      a_blocking_message_of_rows_on_a_node_takes_no_packed_copy,
      a_collective_copies_between_any_two_layouts_and_packs_no_rows,
      a_type_that_is_used_again_is_not_taken_for_the_next_with_its_handle,
      a_bcast_an_allgather_and_a_nonblocking_send_of_rows_take_no_packed_copy,
      scratch_memory_is_used_again_and_kept_within_its_bound,
      a_shorter_message_may_end_within_a_row)
