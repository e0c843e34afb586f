/* The figures that --report prints. They are counted in the same way when the layer is off. */
#ifndef LAYER_BASE_REPORT_H
#define LAYER_BASE_REPORT_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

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
void start_report(moment began);

/* Each counts a call that has just ended, and passes its result on. */
int count_constructor(moment began, int result, const MPI_Comm *made);
int count_free(moment began, int result);
int count_collective(moment began, int result);

/* Note that lwgrp runs the blocking collective that is about to be counted. */
void count_own_collective(void);

/* Count a real communicator that the MPI function with this name has needed. */
void count_stand_in(const char *function);

/* Collective over all processes. Its rank 0 writes to the path, or to standard error for NULL. */
void write_report(const char *path, MPI_Comm all);

#endif
