/* Time one collective both ways, at sizes that grow by a factor of four. */
#ifndef LAYER_TUNE_TIMING_H
#define LAYER_TUNE_TIMING_H

#include "tune/collectives.h"

enum { SIZES = 11 };

static inline size_t bytes_of_size(int size)
{
    return sizeof(double) << (2 * size);
}

typedef struct {
    double ratios[SIZES]; /* lwgrp's time divided by MPI's */
    int sizes;            /* how many were measured, which is at least one */
    bool out_of_time;     /* whether the memory would have allowed more sizes */
} Timing;

/* Collective over the world. The seconds since the first call, the same on every process. */
double job_clock(void);

/* Collective over the world, and all get the same result. It aims to end when job_clock() reaches
 * `deadline`. The job ends if the results of the two ways differ. */
Timing time_collective(const Placement *placement, const Collective *collective, double deadline);

#endif
