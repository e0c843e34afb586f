/** @file
 * Gathers, scatters and alltoalls in which each side has its own datatype, as in MPI.
 *
 * Each call serves the regular form, the form with arrays, and the non-blocking twins of both. It
 * blocks if @p request is NULL. A side that MPI does not read is not read here either, except that
 * the shape of the root's side must be the same on all members. A buffer may be MPI_IN_PLACE where
 * MPI allows that. The structs are read only during the call, and their arrays until it completes.
 */
#ifndef LWGRP_BLOCKS_H
#define LWGRP_BLOCKS_H

#include "comm.h"
#include "request.h"

/** Which fields of an lwgrp_blocks count, beside its buffer. */
typedef enum lwgrp_shape {
    LWGRP_EQUAL_BLOCKS,  /**< `count` and `type`; a member's single block has this shape too */
    LWGRP_VARIED_BLOCKS, /**< the counts, the displacements in extents, and `type` */
    LWGRP_TYPED_BLOCKS   /**< the counts, the displacements in bytes, and `types` */
} lwgrp_shape;

/** One side of a collective. Of each pair of arrays, one is given and the other is NULL. */
typedef struct lwgrp_blocks {
    lwgrp_shape shape;            /**< which of the rest count */
    void *buf;                    /**< it is not written on the side that sends */
    MPI_Count count;              /**< of each block */
    MPI_Datatype type;            /**< of all blocks */
    const int *counts;            /**< by rank */
    const MPI_Count *wide_counts; /**< the same, with 64 bits */
    const int *displs;            /**< by rank */
    const MPI_Aint *wide_displs;  /**< the same, as wide as an address */
    const MPI_Datatype *types;    /**< by rank; only an alltoall may have them */
} lwgrp_blocks;

/** lwgrp_comm_gather() or lwgrp_comm_gatherv(), by the shape of @p recv. */
LWGRP_API int lwgrp_comm_gather_blocks(const lwgrp_blocks *send, const lwgrp_blocks *recv, int root,
                                       const lwgrp_comm *comm, lwgrp_request *request);

/** lwgrp_comm_scatter() or lwgrp_comm_scatterv(), by the shape of @p send. */
LWGRP_API int lwgrp_comm_scatter_blocks(const lwgrp_blocks *send, const lwgrp_blocks *recv,
                                        int root, const lwgrp_comm *comm, lwgrp_request *request);

/** lwgrp_comm_allgather() or lwgrp_comm_allgatherv(), by the shape of @p recv. */
LWGRP_API int lwgrp_comm_allgather_blocks(const lwgrp_blocks *send, const lwgrp_blocks *recv,
                                          const lwgrp_comm *comm, lwgrp_request *request);

/** lwgrp_comm_alltoall(), lwgrp_comm_alltoallv() or lwgrp_comm_alltoallw(), by the shape of
 * @p recv. Unless it is in place, @p send has the same shape. */
LWGRP_API int lwgrp_comm_alltoall_blocks(const lwgrp_blocks *send, const lwgrp_blocks *recv,
                                         const lwgrp_comm *comm, lwgrp_request *request);

#endif
