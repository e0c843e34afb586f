/* Time the same work with and without the layer, in turns, in one job of two ranks.
 *
 *     mpiexec -n 2 lwgrp-run lwgrp-layer-bench [multiple | returning | count] PART [BYTES]...
 *
 * The word `multiple` asks for MPI_THREAD_MULTIPLE, and `returning` for MPI_ERRORS_RETURN. A job
 * runs one part, so that each part starts with a whole credit. A line of output is: work, bytes,
 * and the microseconds of MPI and of the layer. The part `init` prints only the microseconds of
 * MPI_Init, and also runs without the layer.
 * The word `count` runs each case for Callgrind instead, first on MPI and then on the layer.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counting.h"
#include "timing.h"

typedef struct {
    const char *name;
    const Work *works;
    Plan plan;
} Part;

static const Part parts[] = {
    {"messages", messages, {4, MOST_SAMPLES, 64}},
    {"halos", halos, {4, MOST_SAMPLES, 64}},
    {"collectives", collectives, {4, MOST_SAMPLES, 64}},
    {"other-collectives", other_collectives, {4, MOST_SAMPLES, 64}},
    /* So few calls keep all constructors within the credit, and the idups within their parent's. */
    {"constructors", constructors, {4, MOST_SAMPLES, 2}},
    {"windows", windows, {4, MOST_SAMPLES, 64}},
    /* A warm-up would spend the credit, whose cost belongs to the loop. */
    {"loop", split_loop, {0, 1, 100000}},
    {"local", local_calls, {4, MOST_SAMPLES, 1024}},
};

static const Part *part_named(const char *name)
{
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (strcmp(parts[i].name, name) == 0)
            return &parts[i];
    fail("there is no part '%s'", name);
}

static int doubles_in(const char *bytes)
{
    char *end = NULL;
    const long value = strtol(bytes, &end, 10), count = value / (long)sizeof(double);
    if (*end || count < 1 || count > MOST_DOUBLES || (value & (value - 1)) != 0)
        fail("the size '%s' is not a power of two from 8 to %zu", bytes,
             MOST_DOUBLES * sizeof(double));
    return (int)count;
}

static bool counts_instructions;

static void print_case(Side sides[SIDES], const Part *part, const Work *work, int count)
{
    if (counts_instructions) {
        count_case(&sides[MPI_SIDE], work, count);
        count_case(&sides[LAYER_SIDE], work, count);
        return;
    }
    double medians[SIDES];
    time_case(sides, work, count, part->plan, medians);
    if (sides[MPI_SIDE].rank == 0)
        printf("%s,%zu,%.4f,%.4f\n", work->name, (size_t)count * sizeof(double), medians[MPI_SIDE],
               medians[LAYER_SIDE]);
}

static void measure_part(const Part *part, char **sizes, int world_rank)
{
    Side sides[SIDES] = {{.mpi = calls_of_the_mpi_library()}, {.mpi = calls_of_the_layer()}};
    for (Side *s = sides; s < sides + SIDES; s++) {
        s->mpi.Comm_split(MPI_COMM_WORLD, 0, -world_rank, &s->comm);
        s->mpi.Comm_rank(s->comm, &s->rank);
    }
    for (const Work *work = part->works; work->name; work++) {
        if (work->span == 0)
            print_case(sides, part, work, 0);
        else if (!*sizes)
            fail("the part '%s' needs one or more sizes", part->name);
        else
            for (char **size = sizes; *size; size++)
                print_case(sides, part, work, doubles_in(*size));
    }
    for (Side *s = sides; s < sides + SIDES; s++)
        s->mpi.Comm_free(&s->comm);
}

int main(int argc, char **argv)
{
    const bool multiple = argc > 1 && strcmp(argv[1], "multiple") == 0;
    const int wanted = multiple ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    counts_instructions = argc > 1 && strcmp(argv[1], "count") == 0;
    const bool returning = argc > 1 && strcmp(argv[1], "returning") == 0;
    char **words = argv + 1 + multiple + returning + counts_instructions;
    if (!*words)
        fail("no part is named");

    int provided = 0, rank = 0, size = 0;
    const double start = microseconds();
    MPI_Init_thread(NULL, NULL, wanted, &provided);
    double init = microseconds() - start;
    if (returning)
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != 2)
        fail("the job has %d ranks, but must have 2", size);
    if (provided < wanted)
        fail("this MPI library does not give MPI_THREAD_MULTIPLE");

    /* The rank that started last has not waited for the other to start. */
    MPI_Allreduce(MPI_IN_PLACE, &init, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
    if (strcmp(*words, "init") != 0)
        measure_part(part_named(*words), words + 1, rank);
    else if (rank == 0)
        printf("%.0f\n", init);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
