/* Timing one trial, on both sides. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "call.h"
#include "meter.h"

/* Each figure but the last is the largest among the members. */
struct figures {
    double seconds[SIDES]; /* the median over the repetitions */
    double wrong[SIDES];   /* not 0 if a result was */
    double messages, sent_bytes;
    double scratch_bytes; /* the peak of the heap, and of the stack */
    double kept_bytes;    /* what a new group holds, with its handle */
    double counters[COUNTERS];
    double totals[COUNTERS]; /* of those, over all members */
};

/* How many calls to time back to back; 0 if the trial is too long for that, or of the wrong kind.
 */
int batch_for(const struct trial *trial);

/* Collective over the job; the result is valid on the process that speaks.
 *
 * @param repetitions  0 to choose by the size
 */
struct figures measure(const struct trial *trial, int repetitions);

#endif
