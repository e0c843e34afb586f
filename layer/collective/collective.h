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
    blocks send, recv;
    MPI_Op op;
    int root;
} collective;

/* One run of a collective. */
typedef struct {
    const communicator *comm;
    const lwgrp_comm *group;
    lwgrp_request *parts; /* where a non-blocking run puts its requests; NULL in a blocking one */
    struct staging *staging; /* see collective/staging.h; NULL in most runs */
} collective_run;

typedef enum {
    ALL_TO_ALL,  /* every member reads both sides */
    TO_THE_ROOT, /* only the root reads the side that receives */
    FROM_THE_ROOT,
    TO_NEIGHBOURS /* one part for each block */
} collective_flow;

typedef struct {
    int (*launch)(const collective *call, collective_run *run);
    collective_flow flow;
    bool reduces; /* then `op` is set */
} collective_kind;

/* Call lwgrp's collective of that name in the form that the run needs. */
#define LAUNCH(run, name, ...)                                                  \
    ((run)->parts ? lwgrp_comm_i##name(__VA_ARGS__, (run)->group, (run)->parts) \
                  : lwgrp_comm_##name(__VA_ARGS__, (run)->group))

/* The same for one that has a second form for wide arrays. */
#define LAUNCH_BY_WIDTH(run, side, name, ...) \
    ((side)->has_wide_counts ? LAUNCH(run, name##_c, __VA_ARGS__) : LAUNCH(run, name, __VA_ARGS__))

extern const collective_kind barrier_kind, bcast_kind, reduce_kind, allreduce_kind, scan_kind,
    exscan_kind, reduce_scatter_block_kind, reduce_scatter_kind;
extern const collective_kind gather_kind, gatherv_kind, scatter_kind, scatterv_kind, allgather_kind;
extern const collective_kind alltoall_kind, alltoallw_kind;
extern const collective_kind neighbor_allgather_kind, neighbor_alltoall_kind;

#endif
