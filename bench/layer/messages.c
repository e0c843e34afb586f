/* Messages between the two ranks. A size is that of one message. */
#include "work.h"

#include <stdbool.h>
#include <stddef.h>

static void there_and_back(Side *s, int source, int tag, bool probes)
{
    for (int sender = 0; sender < 2; sender++) {
        MPI_Status status;
        if (s->rank == sender) {
            s->mpi.Send(input, s->count, MPI_DOUBLE, 1 - sender, 0, s->comm);
            continue;
        }
        if (probes)
            s->mpi.Probe(source, tag, s->comm, &status);
        s->mpi.Recv(output, s->count, MPI_DOUBLE, source, tag, s->comm, &status);
    }
}

static void ping_pong(Side *s)
{
    there_and_back(s, 1 - s->rank, 0, false);
}

static void ping_pong_with_wildcards(Side *s)
{
    there_and_back(s, MPI_ANY_SOURCE, MPI_ANY_TAG, false);
}

static void ping_pong_with_probe(Side *s)
{
    there_and_back(s, 1 - s->rank, 0, true);
}

/* The persistent calls have the parameters of the non-blocking ones. */
static void post_receives(Side *s, __typeof__(MPI_Irecv) *receive)
{
    for (int i = 0, at = 0; i < FACES; i++, at += s->count)
        receive(&output[at], s->count, MPI_DOUBLE, 1 - s->rank, i, s->comm, &s->requests[i]);
}

static void post_sends(Side *s, __typeof__(MPI_Isend) *send)
{
    for (int i = 0, at = 0; i < FACES; i++, at += s->count)
        send(&input[at], s->count, MPI_DOUBLE, 1 - s->rank, i, s->comm, &s->requests[FACES + i]);
}

static void post_halo(Side *s, __typeof__(MPI_Irecv) *receive, __typeof__(MPI_Isend) *send)
{
    post_receives(s, receive);
    post_sends(s, send);
}

static void halo_by_waitall(Side *s)
{
    MPI_Status statuses[REQUESTS];
    post_halo(s, s->mpi.Irecv, s->mpi.Isend);
    s->mpi.Waitall(REQUESTS, s->requests, statuses);
}

/* Rank 1 sends only when it has received, so each message finds its receive on rank 0. */
static void halo_with_receives_first(Side *s)
{
    MPI_Status statuses[REQUESTS];
    post_receives(s, s->mpi.Irecv);
    if (s->rank == 1)
        s->mpi.Waitall(FACES, s->requests, statuses);
    post_sends(s, s->mpi.Isend);
    s->mpi.Waitall(REQUESTS, s->requests, statuses);
}

static void halo_by_waitany(Side *s)
{
    post_halo(s, s->mpi.Irecv, s->mpi.Isend);
    for (int i = 0, index = 0; i < REQUESTS; i++)
        s->mpi.Waitany(REQUESTS, s->requests, &index, MPI_STATUS_IGNORE);
}

static void halo_by_testall(Side *s)
{
    MPI_Status statuses[REQUESTS];
    int done = 0;
    post_halo(s, s->mpi.Irecv, s->mpi.Isend);
    while (!done)
        s->mpi.Testall(REQUESTS, s->requests, &done, statuses);
}

static void make_persistent_halo(Side *s)
{
    post_halo(s, s->mpi.Recv_init, s->mpi.Send_init);
}

static void persistent_halo(Side *s)
{
    MPI_Status statuses[REQUESTS];
    s->mpi.Startall(REQUESTS, s->requests);
    s->mpi.Waitall(REQUESTS, s->requests, statuses);
}

static void exchange_of_vector(Side *s)
{
    const int other = 1 - s->rank;
    s->mpi.Sendrecv(input, 1, s->types[0], other, 0, output, 1, s->types[0], other, 0, s->comm,
                    MPI_STATUS_IGNORE);
}

const Work messages[] = {
    {"ping-pong", ping_pong, 1, NULL},
    {"ping-pong with wildcards", ping_pong_with_wildcards, 1, NULL},
    {"ping-pong with a probe", ping_pong_with_probe, 1, NULL},
    {"halo by waitall", halo_by_waitall, FACES, NULL},
    {"halo by waitany", halo_by_waitany, FACES, NULL},
    {"halo by testall", halo_by_testall, FACES, NULL},
    {"persistent halo", persistent_halo, FACES, make_persistent_halo},
    {"exchange of a vector type", exchange_of_vector, 2, make_vector_type},
    {0},
};

const Work halos[] = {
    {"halo with its messages first", halo_by_waitall, FACES, NULL},
    {"halo with its receives first", halo_with_receives_first, FACES, NULL},
    {0},
};
