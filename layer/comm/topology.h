/* A process topology. It never changes, so a communicator shares it with its duplicates. */
#ifndef LAYER_COMM_TOPOLOGY_H
#define LAYER_COMM_TOPOLOGY_H

#include "base/state.h"

#include <stddef.h>

/* The caller's neighbours in one direction, in the order of the blocks of a collective. */
typedef struct {
    int count;
    int *ranks;
    int *weights; /* only in a distributed graph that has weights; otherwise NULL */
} neighbours;

typedef struct {
    atomic_int holders;
    int kind; /* MPI_CART, MPI_GRAPH or MPI_DIST_GRAPH */
    neighbours sources, destinations;
    union {
        struct {
            int ndims;
            int *dims, *periods;
        } grid;
        struct {
            int nodes;
            int *index, *edges;
        } graph;
    };
    int numbers[]; /* all the arrays above lie here */
} topology;

/* Has one holder, and room for that many numbers. Returns NULL if there is no memory. */
topology *new_topology(int kind, size_t numbers);

void release_topology(topology *shape);

/* Copy `count` numbers, or as many of them as there is room for. */
void copy_numbers(int to[], int room, const int from[], int count);

#endif
