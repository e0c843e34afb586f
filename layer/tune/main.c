/* lwgrp-tune: find the collectives and sizes at which lwgrp is quicker than MPI in this job. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tune/output.h"

enum { DEFAULT_SECONDS = 60, MOST_SECONDS = 86400 };

static const char usage[] =
    "Usage: mpiexec -n P lwgrp-tune [--seconds=N]\n"
    "Time each blocking collective of MPI's and of lwgrp's on this job's ranks. The last line\n"
    "sets LWGRP_COLLECTIVES so that lwgrp gets those at which it was clearly quicker.\n"
    "\n"
    "  --seconds=N  take about N seconds at most; the default is 60\n"
    "  --help       print this text\n";

typedef struct {
    long seconds;
    bool help;
    char problem[200]; /* empty if the job can run */
} Options;

static Options read_options(char **words, int ranks)
{
    static const char seconds_is[] = "--seconds=";
    Options options = {.seconds = DEFAULT_SECONDS};
    for (; *words && !*options.problem; words++) {
        if (strcmp(*words, "--help") == 0) {
            options.help = true;
        } else if (strncmp(*words, seconds_is, sizeof seconds_is - 1) == 0) {
            char *end = NULL;
            options.seconds = strtol(*words + sizeof seconds_is - 1, &end, 10);
            if (*end || options.seconds < 1 || options.seconds > MOST_SECONDS)
                snprintf(options.problem, sizeof options.problem,
                         "'%.64s' needs a whole number from 1 to %d", *words, MOST_SECONDS);
        } else {
            snprintf(options.problem, sizeof options.problem,
                     "unknown argument '%.64s'; the options are --seconds=N and --help", *words);
        }
    }
    if (ranks < 2 && !options.help && !*options.problem)
        snprintf(options.problem, sizeof options.problem,
                 "the job has one rank; start two or more with this MPI library's mpiexec");
    return options;
}

static void tune(double seconds, bool prints)
{
    Placement placements[MOST_PLACEMENTS];
    Timing timings[MOST_PLACEMENTS][COLLECTIVES];
    const int count = make_placements(placements);
    int to_do = count * COLLECTIVES;
    for (int p = 0; p < count; p++) {
        for (int i = 0; i < COLLECTIVES; i++, to_do--) {
            const double now = job_clock(), share = (seconds - now) / to_do;
            timings[p][i] = time_collective(&placements[p], &collectives[i], now + share);
        }
        if (prints)
            print_ratios(&placements[p], timings[p]);
    }
    if (prints) {
        for (int p = 0; p < count; p++) {
            fputs(p == 0 ? "LWGRP_COLLECTIVES=" : ",", stdout);
            print_rules(&placements[p], timings[p]);
        }
        putchar('\n');
    }
    for (int p = 0; p < count; p++)
        free_placement(&placements[p]);
}

int main(int argc, char **argv)
{
    int rank = 0, ranks = 0;
    /* If the layer is preloaded, it would make MPI's collectives lwgrp's too. */
    setenv("LWGRP_LAYER", "off", 1);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    /* Processes that were given different arguments must still do the same. */
    Options options = read_options(argv + 1, ranks);
    MPI_Bcast(&options, sizeof options, MPI_BYTE, 0, MPI_COMM_WORLD);
    if (!*options.problem && !options.help)
        tune((double)options.seconds, rank == 0);
    else if (rank == 0 && *options.problem)
        fprintf(stderr, "lwgrp-tune: %s\n", options.problem);
    else if (rank == 0)
        fputs(usage, stdout);

    fflush(stdout);
    MPI_Finalize();
    return *options.problem ? EXIT_FAILURE : EXIT_SUCCESS;
}
