/* A round takes one sample of each way, so a change in the machine's load slows both alike. A
 * sample is the time of the slowest process. Every decision comes from reduced values, so that all
 * processes make the same calls.
 */
#include "tune/timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_ROUNDS = 5, MOST_ROUNDS = 301, MOST_CALLS_IN_SAMPLE = 64 };
enum { MOST_BYTES_IN_BUFFER = 16 << 20 };

/* A shorter sample would mostly show how unevenly the processes leave the barrier before it. */
static const double seconds_of_sample = 200e-6;

static double greatest(double value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

double job_clock(void)
{
    static bool started;
    static double start;
    if (!started)
        start = MPI_Wtime();
    started = true;
    return greatest(MPI_Wtime() - start);
}

/* Returns the seconds of one call. A program has just written its input, so this does too. Sums of
 * small whole numbers are exact in any order. */
static double sample(const Collective *collective, Way way, const Arguments *a, int calls)
{
    for (size_t i = 0; i < a->length; i++)
        a->in[i] = (double)((int)i + a->rank + 1);
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int i = 0; i < calls; i++)
        collective->call(way, a);
    return greatest(MPI_Wtime() - start) / calls;
}

/* These first calls also open connections and touch pages, which the samples must not include. */
static void compare_results(const Collective *collective, const Arguments *a)
{
    Arguments reference = *a;
    reference.out = allocate(a->length, sizeof(double));
    sample(collective, BY_MPI, &reference, 1);
    sample(collective, BY_LWGRP, a, 1);
    const bool defined =
        collective->defined == ALL_RANKS || (collective->defined == FIRST_RANK) == (a->rank == 0);
    if (defined && memcmp(reference.out, a->out, a->length * sizeof(double)) != 0) {
        fprintf(stderr, "lwgrp-tune: MPI and lwgrp give different results for %s of %zu bytes\n",
                collective->name, (size_t)a->count * sizeof(double));
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    free(reference.out);
}

static int compare_times(const void *left, const void *right)
{
    const double x = *(const double *)left, y = *(const double *)right;
    return (x > y) - (x < y);
}

static double median(double times[], int count)
{
    qsort(times, (size_t)count, sizeof *times, compare_times);
    return times[count / 2];
}

static int calls_in_sample(double seconds_of_call)
{
    if (seconds_of_call * MOST_CALLS_IN_SAMPLE <= seconds_of_sample)
        return MOST_CALLS_IN_SAMPLE;
    return 1 + (int)(seconds_of_sample / seconds_of_call);
}

/* Returns the ratio. Sets `least_seconds` to what this size would take with the fewest rounds. */
static double time_size(const Collective *collective, const Arguments *a, double deadline,
                        double *least_seconds)
{
    double times[WAYS][MOST_ROUNDS];
    const double start = job_clock();
    double now = start;
    int rounds = 0, calls = 1;
    compare_results(collective, a);
    while (rounds < LEAST_ROUNDS || (rounds < MOST_ROUNDS && now < deadline)) {
        for (int turn = 0; turn < WAYS; turn++) {
            const Way way = (Way)((turn + rounds) % WAYS);
            times[way][rounds] = sample(collective, way, a, calls);
        }
        calls = calls_in_sample((times[BY_MPI][rounds] + times[BY_LWGRP][rounds]) / WAYS);
        now = job_clock();
        rounds++;
    }
    *least_seconds = (now - start) / (rounds + 1) * (LEAST_ROUNDS + 1);
    /* A coarse clock can give times of zero, which must count as equal. */
    const double tick = greatest(MPI_Wtick()) / calls;
    return (median(times[BY_LWGRP], rounds) + tick) / (median(times[BY_MPI], rounds) + tick);
}

static int sizes_that_fit(const Placement *placement, Layout layout)
{
    const size_t blocks = blocks_in_buffer(layout, placement->largest_size);
    int sizes = 1;
    while (layout != NO_DATA && sizes < SIZES &&
           bytes_of_size(sizes) * blocks <= MOST_BYTES_IN_BUFFER)
        sizes++;
    return sizes;
}

Timing time_collective(const Placement *placement, const Collective *collective, double deadline)
{
    const int sizes = sizes_that_fit(placement, collective->layout);
    Timing timing = {0};
    double least_seconds = 0;
    for (; timing.sizes < sizes; timing.sizes++) {
        const double now = job_clock(), left = deadline - now;
        /* The next size may take four times as long as the last. */
        timing.out_of_time = timing.sizes > 0 && 4 * least_seconds > left;
        if (timing.out_of_time)
            break;
        /* Half of an even share is kept back, because the longest sizes need more than theirs. */
        const double share = left / (2 * (sizes - timing.sizes) - 1);
        Arguments a = make_arguments(placement, collective->layout, bytes_of_size(timing.sizes));
        timing.ratios[timing.sizes] = time_size(collective, &a, now + share, &least_seconds);
        free_arguments(&a);
    }
    return timing;
}
