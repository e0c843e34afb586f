#include "post.h"

#include <stdlib.h>
#include <string.h>

enum { BLANK = 0xa5, GUARD_BYTES = 8 };

static int rank_at(const lwgrp_comm *comm, int offset)
{
    const int size = comm->ring.group_size;
    return size > 0 ? (comm->ring.group_rank + size + offset) % size : MPI_PROC_NULL;
}

int left_of(const lwgrp_comm *comm)
{
    return rank_at(comm, -1);
}

int right_of(const lwgrp_comm *comm)
{
    return rank_at(comm, 1);
}

void send_int(int value, int dest, int tag, const lwgrp_comm *comm)
{
    OK(lwgrp_comm_send(&value, 1, MPI_INT, dest, tag, comm));
}

int receive_int(int source, int tag, const lwgrp_comm *comm)
{
    int value = INT_MIN;
    OK(lwgrp_comm_recv(&value, 1, MPI_INT, source, tag, comm, MPI_STATUS_IGNORE));
    return value;
}

void expect_status(const MPI_Status *status, int source, int tag, int bytes)
{
    int count = -1;
    int cancelled = true;
    OK(MPI_Get_count(status, MPI_BYTE, &count));
    OK(MPI_Test_cancelled(status, &cancelled));
    expect_eq(status->MPI_SOURCE, source);
    expect_eq(status->MPI_TAG, tag);
    expect_eq(count, bytes);
    expect_eq(cancelled, false);
}

Letter write_letter(int length, uint64_t seed)
{
    Letter letter = {allocate((size_t)length, 1), length};
    fill_randomly(seed, letter.bytes, (size_t)length);
    return letter;
}

Letter blank_letter(int room)
{
    Letter letter = {allocate((size_t)room + GUARD_BYTES, 1), room};
    memset(letter.bytes, BLANK, (size_t)room + GUARD_BYTES);
    return letter;
}

void read_letter(Letter *letter, int length, uint64_t seed)
{
    Letter wanted = blank_letter(letter->length);
    fill_randomly(seed, wanted.bytes, (size_t)length);
    expect(memcmp(letter->bytes, wanted.bytes, (size_t)letter->length + GUARD_BYTES) == 0,
           "the room of %d bytes does not hold just the %d that were sent", letter->length, length);
    free(wanted.bytes);
    free(letter->bytes);
}
