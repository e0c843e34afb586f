/* The second half of scripts/demo: the times of splits and collectives, beside MPI's.
 *
 * This is a quick look, with calls back to back on one buffer. lwgrp-bench measures with more care.
 */
#include <lwgrp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 21, SHORT_BATCH = 100, LONG_BATCH = 4 };
enum { LONG_COUNT = (1 << 20) / sizeof(double) };

/* The members, as a group or as a communicator. Exactly one of the two is in use. */
struct members {
    bool is_lwgrp;
    lwgrp_comm group;
    MPI_Comm comm;
};

static int world_rank, world_size;
static double input[LONG_COUNT], result[LONG_COUNT];

static struct members split(const struct members *all)
{
    /* Two colours once there are ranks enough for both groups to have several members. */
    const int color = world_size < 4 ? 0 : world_rank % 2;
    struct members part = {.is_lwgrp = all->is_lwgrp, .comm = MPI_COMM_NULL};
    if (all->is_lwgrp)
        lwgrp_comm_split(&all->group, color, -world_rank, &part.group);
    else
        MPI_Comm_split(all->comm, color, -world_rank, &part.comm);
    return part;
}

static void release(struct members *m)
{
    if (m->is_lwgrp)
        lwgrp_comm_free(&m->group);
    else
        MPI_Comm_free(&m->comm);
}

static void barrier(const struct members *m, int count)
{
    (void)count;
    if (m->is_lwgrp)
        lwgrp_comm_barrier(&m->group);
    else
        MPI_Barrier(m->comm);
}

static void bcast(const struct members *m, int count)
{
    double *buffer = world_rank == 0 ? input : result;
    if (m->is_lwgrp)
        lwgrp_comm_bcast(buffer, count, MPI_DOUBLE, 0, &m->group);
    else
        MPI_Bcast(buffer, count, MPI_DOUBLE, 0, m->comm);
}

static void allreduce(const struct members *m, int count)
{
    if (m->is_lwgrp)
        lwgrp_comm_allreduce(input, result, count, MPI_DOUBLE, MPI_SUM, &m->group);
    else
        MPI_Allreduce(input, result, count, MPI_DOUBLE, MPI_SUM, m->comm);
}

/* Here the count is that of all blocks together. */
static void alltoall(const struct members *m, int count)
{
    const int block = count / world_size;
    if (m->is_lwgrp)
        lwgrp_comm_alltoall(input, result, block, MPI_DOUBLE, &m->group);
    else
        MPI_Alltoall(input, block, MPI_DOUBLE, result, block, MPI_DOUBLE, m->comm);
}

/* With a count of 0 there is no allreduce. */
static void split_use_free(const struct members *all, int count)
{
    struct members part = split(all);
    if (count > 0)
        allreduce(&part, count);
    release(&part);
}

struct row {
    const char *name;
    void (*call)(const struct members *m, int count);
    int count; /* of doubles */
};

/* Microseconds a call, on the slowest rank. */
static double time_batch(const struct row *row, const struct members *m)
{
    const int batch = row->count == LONG_COUNT ? LONG_BATCH : SHORT_BATCH;
    for (int i = 0; i < row->count; i++)
        input[i] += 1;
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int i = 0; i < batch; i++)
        row->call(m, row->count);
    double time = (MPI_Wtime() - start) * 1e6 / batch;
    MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return time;
}

static int earlier(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double times[BATCHES])
{
    qsort(times, BATCHES, sizeof *times, earlier);
    return times[BATCHES / 2];
}

static void print_row(const struct row *row, const struct members *mpi, const struct members *lwgrp)
{
    double mpi_times[BATCHES], lwgrp_times[BATCHES];
    for (int i = 0; i < BATCHES; i++) {
        mpi_times[i] = time_batch(row, mpi);
        lwgrp_times[i] = time_batch(row, lwgrp);
    }
    const double theirs = median(mpi_times), ours = median(lwgrp_times);
    if (world_rank == 0)
        printf("  %-30s %9.2f %9.2f %12.2f\n", row->name, theirs, ours, ours / theirs);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    const struct members mpi = {.comm = MPI_COMM_WORLD};
    struct members lwgrp = {.is_lwgrp = true, .comm = MPI_COMM_NULL};
    lwgrp_comm_create(MPI_COMM_WORLD, &lwgrp.group);

    const struct row rows[] = {
        {"split, free", split_use_free, 0},
        {"split, allreduce of 8 B, free", split_use_free, 1},
        {"barrier", barrier, 0},
        {"bcast of 8 B", bcast, 1},
        {"bcast of 1 MiB", bcast, LONG_COUNT},
        {"allreduce of 8 B", allreduce, 1},
        {"allreduce of 1 MiB", allreduce, LONG_COUNT},
        {"alltoall of 8 B a member", alltoall, world_size},
        {"alltoall of 1 MiB in all", alltoall, LONG_COUNT},
    };
    if (world_rank == 0)
        printf("Median times in a job of %d, with a core for each rank\n  %-30s %9s %9s %12s\n",
               world_size, "", "MPI us", "lwgrp us", "lwgrp / MPI");
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        print_row(&rows[i], &mpi, &lwgrp);
    release(&lwgrp);
    MPI_Finalize();
    return 0;
}
