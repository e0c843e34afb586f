/* The pieces of work that are timed. Each runs on two ranks. */
#ifndef BENCH_LAYER_WORK_H
#define BENCH_LAYER_WORK_H

#include <lwgrp.h>

#include "calls.h"

/* One way to do the work: by MPI's functions on a communicator, or by lwgrp's on a group. */
typedef struct {
    Calls mpi;
    MPI_Comm comm;
    const lwgrp_comm *group; /* or NULL */
    int rank;
} Side;

typedef struct {
    const char *name;
    void (*run)(const Side *s, int count);
} Work;

/* Work reads `count` doubles of the first array, and writes as many of the second. */
enum { MOST_DOUBLES = 1 << 19 };
extern double input[MOST_DOUBLES], output[MOST_DOUBLES];

/* Each list ends with a null name. Only the collectives can run on a group. */
extern const Work lifetimes[], collectives[], messages[], strided_messages[], local_calls[];

#endif
