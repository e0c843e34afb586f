#include "parcels.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* Room on both sides of a buffer's origin for any layout's items. */
static size_t half_room(int items)
{
    return 32 * ((size_t)items + 4);
}

/* MPI_Alltoallv delivers each member's records, which are in the order of their receivers. */
static void ask_mpi(Exchange *e, const Shape *shape, const unsigned char *records,
                    const int bytes[])
{
    int from[MAX_RANKS + 1] = {0};
    int to[MAX_RANKS + 1] = {0};
    OK(MPI_Alltoall(bytes, 1, MPI_INT, e->expected_bytes, 1, MPI_INT, shape->twin));
    for (int rank = 0; rank < shape->size; rank++) {
        from[rank + 1] = from[rank] + bytes[rank];
        to[rank + 1] = to[rank] + e->expected_bytes[rank];
    }
    e->expected = allocate((size_t)to[shape->size], 1);
    OK(MPI_Alltoallv(records, bytes, from, MPI_BYTE, e->expected, e->expected_bytes, to, MPI_BYTE,
                     shape->twin));
}

Exchange *draw_exchange(const Shape *shape, Kind kind, int parcels, int items, uint64_t seed)
{
    const bool mixed = kind == WORD_KINDS;
    const int most_items = mixed ? 6 * items : items;
    seed = mix(seed, shape->rank);
    Exchange *e = allocate(1, sizeof *e);
    e->layout = make_layout(mixed ? (Kind)draw(&seed, WORD_KINDS) : kind, most_items, true);
    commit_layout(&e->layout);
    /* Six words are a whole number of items of each of the mixed kinds. */
    const int unit = mixed ? 24 / (int)e->layout.size : 1;
    e->n = draw(&seed, parcels + 1);
    for (int i = 0; i < e->n; i++) {
        e->buffers[i] = allocate(2, half_room(most_items));
        e->send[i].rank = draw(&seed, shape->size);
        e->send[i].count = (MPI_Count)unit * draw(&seed, (draw(&seed, 2) ? items : items / 16) + 1);
        e->send[i].data = (char *)e->buffers[i] + half_room(most_items);
    }

    unsigned char *records = allocate((size_t)e->n, sizeof(int) + (size_t)most_items * MAX_ITEM);
    unsigned char *next = records;
    int bytes[MAX_RANKS] = {0};
    for (int rank = 0; rank < shape->size; rank++) {
        for (const lwgrp_parcel *p = e->send; p < e->send + e->n; p++) {
            if (p->rank != rank)
                continue;
            const int size = (int)p->count * (int)e->layout.size;
            memcpy(next, &size, sizeof size);
            fill_randomly(mix(seed, p - e->send), next + sizeof size, (size_t)size);
            unpack(&e->layout, next + sizeof size, (int)p->count, p->data);
            next += sizeof size + (size_t)size;
            bytes[rank] += (int)sizeof size + size;
        }
    }
    ask_mpi(e, shape, records, bytes);
    free(records);
    return e;
}

void free_exchange(Exchange *exchange)
{
    for (int i = 0; i < exchange->n; i++)
        free(exchange->buffers[i]);
    free_layout(&exchange->layout);
    free(exchange->expected);
    free(exchange);
}

int start_exchange(Exchange *e, const lwgrp_comm *comm, lwgrp_request *request)
{
    e->n_received = -1;
    e->received = e->send;
    return request ? lwgrp_comm_isparse_alltoall(e->n, e->send, e->layout.type, &e->n_received,
                                                 &e->received, comm, request)
                   : lwgrp_comm_sparse_alltoall(e->n, e->send, e->layout.type, &e->n_received,
                                                &e->received, comm);
}

static void expect_data(const Layout *layout, const lwgrp_parcel *parcel,
                        const unsigned char *packed)
{
    expect_eq((uintptr_t)parcel->data % alignof(max_align_t), 0);
    for (MPI_Count item = 0; item < parcel->count; item++) {
        for (int i = 0; i < MAX_PIECES && layout->pieces[i].bytes; i++) {
            const MPI_Aint at = (MPI_Aint)item * layout->extent + layout->pieces[i].at;
            expect(memcmp(offset_by(parcel->data, at), packed, layout->pieces[i].bytes) == 0,
                   "item %lld from rank %d is wrong", (long long)item, parcel->rank);
            packed += layout->pieces[i].bytes;
        }
    }
}

void expect_parcels(Exchange *e)
{
    const unsigned char *next = e->expected;
    int seen = 0;
    for (int rank = 0; rank < MAX_RANKS; rank++) {
        for (const unsigned char *end = next + e->expected_bytes[rank]; next < end; seen++) {
            int size = 0;
            memcpy(&size, next, sizeof size);
            expect(seen < e->n_received, "only %d parcels came", e->n_received);
            expect_eq(e->received[seen].rank, rank);
            expect_eq(e->received[seen].count, size ? (size_t)size / e->layout.size : 0);
            expect_data(&e->layout, &e->received[seen], next + sizeof size);
            next += sizeof size + (size_t)size;
        }
    }
    expect_eq(e->n_received, seen);
    expect_eq(e->received != NULL, seen > 0);
    OK(lwgrp_parcels_free(&e->received));
    expect(!e->received, "the array was freed, but is not NULL");
}
