/* What Fortran and C++ add to a short allreduce.
 *
 * The languages take turns on one group. A ratio is the median, over the rounds, of a language's
 * time divided by C's in the same round. C is timed twice, to show the noise.
 */
#include "overhead.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { LANGUAGES = 4, ROUNDS = 801, CALLS = 500 };

double sum_in_c(const lwgrp_comm *comm, int calls)
{
    double total = 0;
    for (int i = 1; i <= calls; i++) {
        double part = i, sum = 0;
        lwgrp_comm_allreduce(&part, &sum, 1, MPI_DOUBLE, MPI_SUM, comm);
        total += sum;
    }
    return total;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double values[ROUNDS])
{
    qsort(values, ROUNDS, sizeof *values, ascending);
    return values[ROUNDS / 2];
}

int main(int argc, char **argv)
{
    static const char *const names[LANGUAGES] = {"C", "C++", "Fortran", "C again"};
    double (*const loops[LANGUAGES])(const lwgrp_comm *, int) = {sum_in_c, sum_in_cpp,
                                                                 sum_in_fortran, sum_in_c};
    static double times[LANGUAGES][ROUNDS], ratios[LANGUAGES][ROUNDS];
    /* TYPE(lwgrp_comm) is this large. */
    union {
        lwgrp_comm comm;
        int64_t storage[9];
    } world = {0};
    int rank = 0, size = 0;
    MPI_Init(&argc, &argv);
    create_in_fortran(&world.comm);
    lwgrp_comm_rank(&world.comm, &rank);
    lwgrp_comm_size(&world.comm, &size);

    for (int round = 0; round < ROUNDS; round++) {
        for (int turn = 0; turn < LANGUAGES; turn++) {
            const int language = (turn + round) % LANGUAGES;
            lwgrp_comm_barrier(&world.comm);
            const double start = MPI_Wtime(), total = loops[language](&world.comm, CALLS);
            times[language][round] = (MPI_Wtime() - start) / CALLS;
            if (total != size * (CALLS * (CALLS + 1.0) / 2)) {
                fprintf(stderr, "The sums in %s are wrong.\n", names[language]);
                MPI_Abort(MPI_COMM_WORLD, 1);
            }
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, times, LANGUAGES * ROUNDS, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    for (int language = 0; language < LANGUAGES; language++)
        for (int round = 0; round < ROUNDS; round++)
            ratios[language][round] = times[language][round] / times[0][round];
    if (rank == 0) {
        printf("allreduce of 8 B on %d ranks      ns   ratio to C\n", size);
        for (int language = 0; language < LANGUAGES; language++)
            printf("%-28s %7.0f %12.3f\n", names[language], 1e9 * median(times[language]),
                   median(ratios[language]));
    }
    free_in_fortran(&world.comm);
    return MPI_Finalize();
}
