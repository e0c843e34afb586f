/* The figures that --report prints. They are counted in the same way when the layer is off. */
#ifndef LAYER_BASE_FIGURES_H
#define LAYER_BASE_FIGURES_H

#include "real_mpi.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

extern bool report_is_on;

/* Set in MPI's calls for files, which make communicators and collectives of their own. An error
 * handler that does not return leaves it set until the next such call, so only counts depend on it.
 */
extern _Thread_local bool is_in_file_call;

static inline int leave_file_call(int result)
{
    is_in_file_call = false;
    return result;
}

/* In nanoseconds. */
typedef int64_t moment;

moment now(void);

/* Begin to count. `began` is when the program called MPI_Init. */
void start_counting(moment began);

/* In place of `began`, for a call that waits for another job. The layer cannot save that time. */
enum { UNTIMED = -1 };

/* Each counts a call that has just ended, and passes its result on. */
int count_constructor(moment began, int result, const MPI_Comm *made);
int count_free(moment began, int result);
int count_collective(moment began, int result);

/* Note that lwgrp runs the blocking collective that is about to be counted. */
void count_own_collective(void);

/* Count a real communicator that the MPI function with this name has needed. */
void count_stand_in(const char *function);

typedef enum {
    MADE,
    REAL,
    LIGHT,
    COLLECTIVES_BY_LWGRP,
    COLLECTIVES_BY_MPI,
    MOST_ALIVE,
    STAND_INS,
    TIME_MAKING,
    TIME_IN_COLLECTIVES,
    TIME_IN_ALL,
    STAND_INS_BY_FUNCTION, /* one figure for each of stand_in_functions */
    FIGURES = STAND_INS_BY_FUNCTION + STAND_IN_FUNCTIONS
} figure;

/* This process's, up to now. */
void read_figures(int64_t out[FIGURES]);

void print_figures(FILE *file, const int64_t values[FIGURES]);

#endif
