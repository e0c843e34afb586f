/* Time one case on both sides, in turns. */
#ifndef BENCH_LAYER_TIMING_H
#define BENCH_LAYER_TIMING_H

#include "work.h"

enum { MPI_SIDE, LAYER_SIDE, SIDES };
enum { MOST_SAMPLES = 31 };

typedef struct {
    int warm_up;    /* samples that do not count */
    int samples;    /* those that do */
    int most_calls; /* in one sample; the warm-up lowers it for slow work */
} Plan;

double microseconds(void);

/* This sorts the array. */
double median_of(double times[], int count);

/* Collective. Gives each side's median time of one call on the slower rank. The job ends if the
 * results of the sides differ. */
void time_case(Side sides[SIDES], const Work *work, int count, Plan plan, double medians[SIDES]);

#endif
