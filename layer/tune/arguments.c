#include "tune/arguments.h"

#include <stdio.h>
#include <stdlib.h>

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        fprintf(stderr, "lwgrp-tune: out of memory\n");
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        exit(EXIT_FAILURE);
    }
    return memory;
}

size_t blocks_in_buffer(Layout layout, int members)
{
    return layout == BLOCKS || layout == SUBARRAYS ? (size_t)members : 1;
}

/* A buffer is a matrix, and a block is some of its columns, as in a parallel transpose. With one
 * row, the block has no holes. */
static MPI_Datatype columns_of_matrix(int rows, int columns, int members)
{
    MPI_Datatype type;
    if (rows == 1)
        MPI_Type_contiguous(columns, MPI_DOUBLE, &type);
    else
        MPI_Type_create_subarray(2, (int[]){rows, columns * members}, (int[]){rows, columns},
                                 (int[]){0, 0}, MPI_ORDER_C, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

static int rows_of_square(int count)
{
    int rows = 1;
    while (4 * rows * rows <= count)
        rows *= 2;
    return rows;
}

Arguments make_arguments(const Placement *placement, Layout layout, size_t bytes)
{
    const int count = (int)(bytes / sizeof(double));
    const size_t blocks = blocks_in_buffer(layout, placement->size);
    const size_t length = (size_t)count * blocks;
    const Arguments a = {.comm = placement->comm,
                         .group = &placement->group,
                         .rank = placement->rank,
                         .in = allocate(length, sizeof(double)),
                         .out = allocate(length, sizeof(double)),
                         .length = length,
                         .count = count,
                         .counts = allocate(blocks, sizeof(int)),
                         .displs = allocate(blocks, sizeof(int)),
                         .types = allocate(blocks, sizeof(MPI_Datatype)),
                         .ones = allocate(blocks, sizeof(int)),
                         .offsets = allocate(blocks, sizeof(int)),
                         .wide_ones = allocate(blocks, sizeof(MPI_Count)),
                         .wide_offsets = allocate(blocks, sizeof(MPI_Aint))};
    const int rows = layout == SUBARRAYS ? rows_of_square(count) : 1, columns = count / rows;
    MPI_Datatype type = columns_of_matrix(rows, columns, placement->size);
    for (int i = 0; i < (int)blocks; i++) {
        a.counts[i] = count;
        a.displs[i] = i * count;
        a.types[i] = type;
        a.wide_ones[i] = a.ones[i] = 1;
        a.wide_offsets[i] = a.offsets[i] = i * columns * (int)sizeof(double);
    }
    return a;
}

void free_arguments(Arguments *arguments)
{
    MPI_Type_free(&arguments->types[0]);
    free(arguments->in);
    free(arguments->out);
    free(arguments->counts);
    free(arguments->displs);
    free(arguments->types);
    free(arguments->ones);
    free(arguments->offsets);
    free(arguments->wide_ones);
    free(arguments->wide_offsets);
}
