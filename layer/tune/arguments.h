/* The buffers and arrays with which a collective is called at one size. */
#ifndef LAYER_TUNE_ARGUMENTS_H
#define LAYER_TUNE_ARGUMENTS_H

#include <stddef.h>

#include "tune/placements.h"

typedef enum { NO_DATA, ONE_VECTOR, BLOCKS, SUBARRAYS } Layout;

typedef struct {
    MPI_Comm comm;
    const lwgrp_comm *group;
    int rank;
    double *in, *out;
    size_t length; /* of each buffer, in doubles */
    int count;     /* of doubles in the vector, or in one block */
    int *counts, *displs;
    /* For an alltoallw, in which MPI and lwgrp take arrays of different widths. */
    MPI_Datatype *types;
    int *ones, *offsets;
    MPI_Count *wide_ones;
    MPI_Aint *wide_offsets;
} Arguments;

/* How many times a buffer holds the size that a rule names, with so many members. */
size_t blocks_in_buffer(Layout layout, int members);

/* Local. `bytes` is a power of two, and at least a double. */
Arguments make_arguments(const Placement *placement, Layout layout, size_t bytes);

void free_arguments(Arguments *arguments);

/* Zeroed memory. The job ends if there is none. */
void *allocate(size_t count, size_t size);

#endif
