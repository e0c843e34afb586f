/* The command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "call.h"

#include <stdbool.h>
#include <stddef.h>

enum { MOST_SIZES = 256 };

struct options {
    const char *calls, *algorithms, *groups; /* comma-separated lists */
    const char *label;                       /* NULL for the MPI library's name */
    const char *placement;                   /* only a label */
    size_t sizes[MOST_SIZES];
    int size_count;
    int repetitions; /* 0 to choose by the size */
    int colors, live, root, awake;
    bool timings[TIMINGS]; /* of the calls that have both */
    bool with_peer, with_flat, cold, counters, csv, quiet;
};

/* What to ask of MPI_Init_thread, which comes before the other options are read. */
int thread_level_wanted(int argc, char **argv);

/* Collective over the job, which it ends after --help, --list or a mistake. */
void parse_options(int argc, char **argv, struct options *options);

#endif
