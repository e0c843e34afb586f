/* The arguments of any collective, and how one is handed to lwgrp.
 *
 * The blocking, non-blocking and persistent forms of a collective share one *launch* function.
 */
#ifndef LAYER_COLLECTIVE_COLLECTIVE_H
#define LAYER_COLLECTIVE_COLLECTIVE_H

#include "collective/blocks.h"
#include "comm/real.h"

/* A bcast or a reduction has its count and datatype in `recv`. */
typedef struct {
    lwgrp_blocks send, recv;
    MPI_Op op;
    int root;
} collective;

/* One run of a collective. */
typedef struct {
    const communicator *comm;
    const lwgrp_comm *group;
    lwgrp_request *request; /* that a non-blocking run makes; NULL in a blocking one */
} collective_run;

typedef enum {
    ALL_TO_ALL,  /* every member reads both sides */
    TO_THE_ROOT, /* only the root reads the side that receives */
    FROM_THE_ROOT,
    TO_NEIGHBOURS
} collective_flow;

typedef struct {
    int (*launch)(const collective *call, const collective_run *run);
    collective_flow flow;
    bool reduces; /* then `op` is set */
} collective_kind;

extern const collective_kind barrier_kind, bcast_kind, reduce_kind, allreduce_kind, scan_kind,
    exscan_kind, reduce_scatter_block_kind, reduce_scatter_kind;
extern const collective_kind gather_kind, scatter_kind, allgather_kind, alltoall_kind;
extern const collective_kind neighbor_allgather_kind, neighbor_alltoall_kind;

#endif
