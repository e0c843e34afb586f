/* Count the instructions of one case, for scripts/measure-layer's mode `instructions`. */
#ifndef BENCH_LAYER_COUNTING_H
#define BENCH_LAYER_COUNTING_H

#include "work.h"

/* Collective. It prints the work, its bytes, and how many calls of it the profile holds. */
void count_case(Side *s, const Work *work, int count);

/* Callgrind is given the names of these two. */
void counted(Side *s, const Work *work);
void end_of_count(void);

#endif
