/* Time the same work with and without the layer, in turns, in one job of two ranks.
 *
 *     mpiexec -n 2 lwgrp-run lwgrp-layer-bench [multiple] [PART]...
 *
 * The word `multiple` asks for MPI_THREAD_MULTIPLE. The table in measure_parts() names the parts.
 * A line of output is: part, work, bytes, and the microseconds of MPI, of the layer, and of lwgrp's
 * own call, if there is one. With the argument `init`, it prints only the time of MPI_Init.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "work.h"

enum { MPI_SIDE, LAYER_SIDE, LIBRARY_SIDE, SIDES };
enum { SAMPLES = 31, WARM_UP = 4, SHORT_COUNT = 2048, SHORT_BATCH = 64 };

typedef struct {
    const char *name;
    const Work *works;
    const Side *sides;
    int side_count, most_doubles;
} Part;

static Calls plain;
static int world_rank;

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* As a program does, write new input before the work and read the output after it. */
static double sample(const Work *work, const Side *side, int count, int number, double *checksum)
{
    const int batch = count <= SHORT_COUNT ? SHORT_BATCH : 1, used = count < 16 ? 16 : count;
    for (int i = 0; i < used; i++) {
        input[i] = i + number + world_rank;
        output[i] = 0;
    }
    plain.Barrier(MPI_COMM_WORLD);
    const double start = microseconds();
    for (int i = 0; i < batch; i++)
        work->run(side, count);
    double time = (microseconds() - start) / batch;
    *checksum = 0;
    for (int i = 0; i < used; i++)
        *checksum += output[i];
    plain.Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return time;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Some MPI libraries use a reduce's output as scratch space on the other ranks. */
static void expect_same(const Work *work, int rank, double first, double second)
{
    if (first == second || (rank != 0 && strcmp(work->name, "reduce") == 0))
        return;
    fprintf(stderr, "lwgrp-layer-bench: the results of '%s' differ\n", work->name);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static void measure(const Part *part, const Work *work, int count)
{
    const int n = part->side_count;
    double times[SIDES][WARM_UP + SAMPLES], checksums[SIDES] = {0};
    for (int number = 0; number < WARM_UP + SAMPLES; number++) {
        /* The sides take turns at being first. */
        for (int turn = 0; turn < n; turn++) {
            const int i = (turn + number) % n;
            times[i][number] = sample(work, &part->sides[i], count, number, &checksums[i]);
        }
        for (int i = 1; i < n; i++)
            expect_same(work, part->sides[i].rank, checksums[0], checksums[i]);
    }
    if (world_rank != 0)
        return;
    printf("%s,%s,%zu", part->name, work->name, (size_t)count * sizeof(double));
    for (int i = 0; i < n; i++) {
        qsort(times[i] + WARM_UP, SAMPLES, sizeof(double), ascending);
        printf(",%.4f", times[i][WARM_UP + SAMPLES / 2]);
    }
    printf("\n");
}

static void measure_part(const Part *part)
{
    const int counts[] = {1, 16, 256, 4096, 65536, MOST_DOUBLES};
    for (const Work *work = part->works; work->name; work++)
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
            if (counts[i] <= part->most_doubles)
                measure(part, work, counts[i]);
}

static bool has_word(char **words, const char *word)
{
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words;
}

static void measure_parts(char **words)
{
    plain = calls_of_the_mpi_library();
    lwgrp_comm all, reversed;
    lwgrp_comm_create(MPI_COMM_WORLD, &all);
    lwgrp_comm_split(&all, 0, -world_rank, &reversed);
    const Side world[SIDES] = {{plain, MPI_COMM_WORLD, NULL, world_rank},
                               {calls_of_the_layer(), MPI_COMM_WORLD, NULL, world_rank},
                               {.group = &all, .rank = world_rank}};
    Side split[SIDES] = {world[MPI_SIDE], world[LAYER_SIDE], {.group = &reversed}};
    for (int i = 0; i < SIDES; i++)
        split[i].rank = 1 - world_rank;
    for (int i = MPI_SIDE; i <= LAYER_SIDE; i++)
        split[i].mpi.Comm_split(MPI_COMM_WORLD, 0, -world_rank, &split[i].comm);

    const Part parts[] = {{"lifetimes", lifetimes, world, 2, 1},
                          {"world-collectives", collectives, world, 3, MOST_DOUBLES},
                          {"collectives", collectives, split, 3, MOST_DOUBLES},
                          {"world-messages", messages, world, 2, MOST_DOUBLES},
                          {"messages", messages, split, 2, MOST_DOUBLES},
                          {"strided", strided_messages, split, 2, MOST_DOUBLES},
                          {"local", local_calls, split, 2, 1}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (!*words || has_word(words, parts[i].name))
            measure_part(&parts[i]);

    for (int i = MPI_SIDE; i <= LAYER_SIDE; i++)
        split[i].mpi.Comm_free(&split[i].comm);
    lwgrp_comm_free(&reversed);
    lwgrp_comm_free(&all);
}

int main(int argc, char **argv)
{
    const bool multiple = argc > 1 && strcmp(argv[1], "multiple") == 0;
    char **words = argv + 1 + multiple;
    int provided = 0, size = 0;
    const double start = microseconds();
    MPI_Init_thread(NULL, NULL, multiple ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    double init = microseconds() - start;
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != 2) {
        fprintf(stderr, "lwgrp-layer-bench: the job has %d ranks, but must have 2\n", size);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    /* The rank that started last has not waited for the other to start. */
    MPI_Allreduce(MPI_IN_PLACE, &init, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
    if (!has_word(words, "init"))
        measure_parts(words);
    else if (world_rank == 0)
        printf("%.0f\n", init);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
