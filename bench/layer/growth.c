/* Work beside much that is pending, timed with and without the layer, at two sizes each.
 *
 *     mpiexec -n 2 lwgrp-run lwgrp-layer-growth
 *
 * A job of three ranks runs the one case that needs a late member. The output is as that of
 * lwgrp-layer-bench, with the number of pending things in the place of the bytes.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "timing.h"

enum { KIB_DOUBLES = 128, MOST_PENDING = 100000, SAMPLES = 3 };

static MPI_Request requests[MOST_PENDING];
static int numbers[MOST_PENDING];

static void post_receives(const Side *s, int n)
{
    for (int i = 0; i < n; i++)
        s->mpi.Irecv(&output[i], 1, MPI_DOUBLE, 1 - s->rank, 0, s->comm, &requests[i]);
    s->mpi.Barrier(s->comm);
}

static void serve_receives(const Side *s, int n)
{
    s->mpi.Barrier(s->comm);
    for (int i = 0; i < n; i++)
        s->mpi.Send(input, 1, MPI_DOUBLE, 1 - s->rank, 0, s->comm);
    s->mpi.Waitall(n, requests, MPI_STATUSES_IGNORE);
}

static double testall(const Side *s, int n)
{
    post_receives(s, n);
    const double start = microseconds();
    for (int i = 0, done = 0; i < 50; i++)
        s->mpi.Testall(n, requests, &done, MPI_STATUSES_IGNORE);
    const double time = microseconds() - start;
    serve_receives(s, n);
    return time / 50;
}

static double testsome(const Side *s, int n)
{
    post_receives(s, n);
    const double start = microseconds();
    for (int i = 0, done = 0; i < 50; i++)
        s->mpi.Testsome(n, requests, &done, numbers, MPI_STATUSES_IGNORE);
    const double time = microseconds() - start;
    serve_receives(s, n);
    return time / 50;
}

static void post_sends(const Side *s, int n, int doubles)
{
    for (int i = 0; s->rank == 0 && i < n; i++)
        s->mpi.Isend(input, doubles, MPI_DOUBLE, 1, 0, s->comm, &requests[i]);
}

static void serve_sends(const Side *s, int n, int doubles)
{
    for (int i = 0; s->rank == 1 && i < n; i++)
        s->mpi.Recv(output, doubles, MPI_DOUBLE, 0, 0, s->comm, MPI_STATUS_IGNORE);
    if (s->rank == 0)
        s->mpi.Waitall(n, requests, MPI_STATUSES_IGNORE);
}

static double iprobe(const Side *s, int n)
{
    enum { PROBES = 20000 };
    post_sends(s, n, 128 * KIB_DOUBLES);
    s->mpi.Barrier(MPI_COMM_WORLD);
    const double start = microseconds();
    for (int i = 0, found = 0; s->rank == 0 && i < PROBES; i++)
        s->mpi.Iprobe(1, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    const double time = microseconds() - start;
    s->mpi.Barrier(MPI_COMM_WORLD);
    serve_sends(s, n, 128 * KIB_DOUBLES);
    return time / PROBES;
}

static double last_first(const Side *s, int n)
{
    const double start = microseconds();
    post_sends(s, n, 16 * KIB_DOUBLES);
    if (s->rank == 0)
        s->mpi.Send(input, 1, MPI_DOUBLE, 1, 1, s->comm);
    else
        s->mpi.Recv(output, 1, MPI_DOUBLE, 0, 1, s->comm, MPI_STATUS_IGNORE);
    serve_sends(s, n, 16 * KIB_DOUBLES);
    return microseconds() - start;
}

static double attributes(const Side *s, int n)
{
    MPI_Comm comm;
    s->mpi.Comm_dup(s->comm, &comm);
    for (int i = 0; i < n; i++)
        s->mpi.Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &numbers[i],
                                  NULL);
    const double start = microseconds();
    for (int i = 0; i < n; i++)
        s->mpi.Comm_set_attr(comm, numbers[i], &numbers[i]);
    for (int i = 0, found = 0; i < n; i++)
        s->mpi.Comm_get_attr(comm, numbers[i], &(void *){NULL}, &found);
    s->mpi.Comm_free(&comm);
    const double time = microseconds() - start;
    for (int i = 0; i < n; i++)
        s->mpi.Comm_free_keyval(&numbers[i]);
    return time;
}

static double ssend_to_barrier(const Side *s, int n)
{
    for (int i = 0; s->rank == 0 && i < n; i++)
        s->mpi.Irecv(&output[i], 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &requests[i]);
    s->mpi.Barrier(s->comm);
    const double start = microseconds();
    for (int i = 0; s->rank == 1 && i < n; i++)
        s->mpi.Ssend(input, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
    s->mpi.Barrier(s->comm);
    const double time = microseconds() - start;
    s->mpi.Waitall(s->rank == 0 ? n : 0, requests, MPI_STATUSES_IGNORE);
    return time / n;
}

static double fetch_from_barrier(const Side *s, int n)
{
    MPI_Win window;
    s->mpi.Win_create(output, sizeof(double), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    s->mpi.Win_lock_all(0, window);
    s->mpi.Barrier(s->comm);
    const double start = microseconds();
    for (int i = 0; s->rank == 1 && i < n; i++) {
        s->mpi.Fetch_and_op(input, &output[1], MPI_DOUBLE, 0, 0, MPI_SUM, window);
        s->mpi.Win_flush(0, window);
    }
    s->mpi.Barrier(s->comm);
    const double time = microseconds() - start;
    s->mpi.Win_unlock_all(window);
    s->mpi.Win_free(&window);
    return time / n;
}

/* Rank 2 sleeps until the ping-pong is over, and only then starts its broadcasts. */
static double beside_late_member(const Side *s, int n)
{
    enum { ROUNDS = 300, BCAST = 256 * KIB_DOUBLES, PING = 256 * KIB_DOUBLES };
    MPI_Comm *comms = malloc((size_t)n * sizeof(MPI_Comm));
    for (int i = 0; i < n; i++)
        s->mpi.Comm_dup(s->comm, &comms[i]);
    for (int over = 0; s->rank == 2 && !over; usleep(5000))
        s->mpi.Iprobe(0, 0, MPI_COMM_WORLD, &over, MPI_STATUS_IGNORE);
    for (int i = 0; i < n; i++)
        s->mpi.Ibcast(s->rank == 0 ? input : &output[(size_t)(i + 1) * BCAST], BCAST, MPI_DOUBLE, 0,
                      comms[i], &requests[i]);
    const double start = microseconds();
    for (int i = 0; s->rank < 2 && i < 2 * ROUNDS; i++) {
        if (i % 2 == s->rank)
            s->mpi.Send(input, PING, MPI_DOUBLE, 1 - s->rank, 0, s->comm);
        else
            s->mpi.Recv(output, PING, MPI_DOUBLE, 1 - s->rank, 0, s->comm, MPI_STATUS_IGNORE);
    }
    const double time = microseconds() - start;
    if (s->rank == 0)
        s->mpi.Send(NULL, 0, MPI_INT, 2, 0, MPI_COMM_WORLD);
    if (s->rank == 2)
        s->mpi.Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    s->mpi.Waitall(n, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < n; i++)
        s->mpi.Comm_free(&comms[i]);
    free(comms);
    return time / ROUNDS;
}

typedef struct {
    const char *name;
    double (*run)(const Side *s, int n); /* returns microseconds */
    int n, ranks;
} Case;

static const Case cases[] = {
    {"testall", testall, 10000, 2},
    {"testsome", testsome, 10000, 2},
    {"iprobe beside sends", iprobe, 1000, 2},
    {"last send first", last_first, 5000, 2},
    {"attributes", attributes, 3000, 2},
    {"ssend to a barrier", ssend_to_barrier, 1000, 2},
    {"fetch from a barrier", fetch_from_barrier, 1000, 2},
    {"ping-pong beside ibcasts", beside_late_member, 12, 3},
};

static void print_case(const Side sides[SIDES], const Case *c, int n)
{
    double times[SIDES][SAMPLES];
    for (int sample = 0; sample < SIDES * SAMPLES; sample++) {
        double *time = &times[sample % SIDES][sample / SIDES];
        *time = c->run(&sides[sample % SIDES], n);
        sides[MPI_SIDE].mpi.Allreduce(MPI_IN_PLACE, time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    if (sides[MPI_SIDE].rank == 0)
        printf("%s (%d),0,%.4f,%.4f\n", c->name, n, median_of(times[MPI_SIDE], SAMPLES),
               median_of(times[LAYER_SIDE], SAMPLES));
    fflush(stdout);
}

int main(void)
{
    int size = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    Side sides[SIDES] = {{.mpi = calls_of_the_mpi_library()}, {.mpi = calls_of_the_layer()}};
    for (Side *s = sides; s < sides + SIDES; s++) {
        s->mpi.Comm_dup(MPI_COMM_WORLD, &s->comm);
        s->mpi.Comm_rank(s->comm, &s->rank);
    }
    for (const Case *c = cases; c < cases + sizeof cases / sizeof *cases; c++)
        for (int n = c->n; c->ranks == size && n <= 10 * c->n; n *= 10)
            print_case(sides, c, n);
    for (Side *s = sides; s < sides + SIDES; s++)
        s->mpi.Comm_free(&s->comm);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
