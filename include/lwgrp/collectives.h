/** @file
 * Collectives on an lwgrp_comm. All members call each one, in the same order.
 *
 * Each picks its algorithm by the size of the group and of the data. On a private group it also
 * arranges its steps by node. Members may pass different datatypes of one signature wherever MPI
 * allows it, and holes in a datatype are never written. Reductions fold in rank order unless the
 * operation commutes.
 *
 * In gatherv, scatterv, alltoallv and alltoallw, a receive count may be larger than what is sent,
 * and the rest of the room stays unwritten. But in the last two, an empty block needs a count of 0.
 *
 * Some calls send blocks *straight* to members that are not neighbours. Those are gatherv,
 * scatterv, alltoallv and alltoallw, and the other gathers, scatters, alltoalls and reductions when
 * they are long. A group that came from a split or a dup must first gather its members' addresses,
 * in each such call. lwgrp_comm_index() saves that.
 */
#ifndef LWGRP_COLLECTIVES_H
#define LWGRP_COLLECTIVES_H

#include "comm.h"

/** Return once every member has called. */
LWGRP_API int lwgrp_comm_barrier(const lwgrp_comm *comm);

/** Copy the root's @p buf to every member. */
LWGRP_API int lwgrp_comm_bcast(void *buf, MPI_Count count, MPI_Datatype type, int root,
                               const lwgrp_comm *comm);

/** Fold all members' vectors into the root's @p recv.
 *
 * @p recv is ignored on the others. The root may pass MPI_IN_PLACE as @p send.
 */
LWGRP_API int lwgrp_comm_reduce(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                                MPI_Op op, int root, const lwgrp_comm *comm);

/** Fold all members' vectors into every member's @p recv.
 *
 * All members get the same bits, and a repeated call gives them again. @p send may be
 * MPI_IN_PLACE.
 */
LWGRP_API int lwgrp_comm_allreduce(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                                   MPI_Op op, const lwgrp_comm *comm);

/** Give rank r the fold of the vectors of ranks 0 to r. @p send may be MPI_IN_PLACE. */
LWGRP_API int lwgrp_comm_scan(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                              MPI_Op op, const lwgrp_comm *comm);

/** Give rank r the fold of the vectors of ranks 0 to r - 1.
 *
 * @p recv stays untouched on rank 0. @p send may be MPI_IN_PLACE.
 */
LWGRP_API int lwgrp_comm_exscan(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                                MPI_Op op, const lwgrp_comm *comm);

/** Run an exclusive scan in each direction at once.
 *
 * On rank r, @p recvleft gets the @p sendright values folded in the order 0, 1, ..., r - 1, and
 * @p recvright gets the @p sendleft values folded in the order P - 1, P - 2, ..., r + 1. So an
 * operation whose last operand wins finds the nearest member on both sides. @p recvleft stays
 * untouched on rank 0, and @p recvright on rank P - 1.
 *
 * The two send buffers may be the same. With MPI_IN_PLACE, @p sendleft is read from @p recvleft
 * and @p sendright from @p recvright.
 */
LWGRP_API int lwgrp_comm_double_exscan(const void *sendleft, void *recvright, const void *sendright,
                                       void *recvleft, MPI_Count count, MPI_Datatype type,
                                       MPI_Op op, const lwgrp_comm *comm);

/** Fold vectors of P blocks of @p count elements, and give rank r block r of the result.
 *
 * With MPI_IN_PLACE as @p send, the whole vector is read from @p recv.
 */
LWGRP_API int lwgrp_comm_reduce_scatter_block(const void *send, void *recv, MPI_Count count,
                                              MPI_Datatype type, MPI_Op op, const lwgrp_comm *comm);

/** lwgrp_comm_reduce_scatter_block() with recvcounts[r] elements in block r. */
LWGRP_API int lwgrp_comm_reduce_scatter(const void *send, void *recv, const int recvcounts[],
                                        MPI_Datatype type, MPI_Op op, const lwgrp_comm *comm);

/** lwgrp_comm_reduce_scatter() with 64-bit arrays. */
LWGRP_API int lwgrp_comm_reduce_scatter_c(const void *send, void *recv,
                                          const MPI_Count recvcounts[], MPI_Datatype type,
                                          MPI_Op op, const lwgrp_comm *comm);

/** Collect @p count elements from each member into the root's @p recv, in rank order.
 *
 * @p recv is ignored on the others. With MPI_IN_PLACE as the root's @p send, its block is
 * already in place. Long blocks go straight to the root.
 */
LWGRP_API int lwgrp_comm_gather(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                                int root, const lwgrp_comm *comm);

/** Give rank r block r, of @p count elements, of the root's @p send.
 *
 * @p send is ignored on the others. With MPI_IN_PLACE as the root's @p recv, its block stays
 * where it is. Long blocks go straight from the root.
 */
LWGRP_API int lwgrp_comm_scatter(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                                 int root, const lwgrp_comm *comm);

/** Collect @p count elements from each member into every member's @p recv, in rank order.
 *
 * With MPI_IN_PLACE as @p send, the caller's block is already in place.
 */
LWGRP_API int lwgrp_comm_allgather(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                                   const lwgrp_comm *comm);

/** Give rank r block r, of @p count elements, of every member's @p send.
 *
 * With MPI_IN_PLACE as @p send, the blocks are read from @p recv. Long blocks go straight to
 * their members.
 */
LWGRP_API int lwgrp_comm_alltoall(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                                  const lwgrp_comm *comm);

/** lwgrp_comm_gather() with recvcounts[r] elements from rank r, placed displs[r] extents into
 * @p recv.
 *
 * The arrays are read on the root only.
 */
LWGRP_API int lwgrp_comm_gatherv(const void *send, MPI_Count sendcount, void *recv,
                                 const int recvcounts[], const int displs[], MPI_Datatype type,
                                 int root, const lwgrp_comm *comm);

/** lwgrp_comm_gatherv() with 64-bit arrays. */
LWGRP_API int lwgrp_comm_gatherv_c(const void *send, MPI_Count sendcount, void *recv,
                                   const MPI_Count recvcounts[], const MPI_Aint displs[],
                                   MPI_Datatype type, int root, const lwgrp_comm *comm);

/** lwgrp_comm_scatter() with sendcounts[r] elements for rank r, taken displs[r] extents into
 * @p send.
 *
 * The arrays are read on the root only.
 */
LWGRP_API int lwgrp_comm_scatterv(const void *send, const int sendcounts[], const int displs[],
                                  void *recv, MPI_Count recvcount, MPI_Datatype type, int root,
                                  const lwgrp_comm *comm);

/** lwgrp_comm_scatterv() with 64-bit arrays. */
LWGRP_API int lwgrp_comm_scatterv_c(const void *send, const MPI_Count sendcounts[],
                                    const MPI_Aint displs[], void *recv, MPI_Count recvcount,
                                    MPI_Datatype type, int root, const lwgrp_comm *comm);

/** lwgrp_comm_allgather() with counts[r] elements from rank r, placed displs[r] extents into
 * @p recv.
 */
LWGRP_API int lwgrp_comm_allgatherv(const void *send, void *recv, const int counts[],
                                    const int displs[], MPI_Datatype type, const lwgrp_comm *comm);

/** lwgrp_comm_allgatherv() with 64-bit arrays. */
LWGRP_API int lwgrp_comm_allgatherv_c(const void *send, void *recv, const MPI_Count counts[],
                                      const MPI_Aint displs[], MPI_Datatype type,
                                      const lwgrp_comm *comm);

/** lwgrp_comm_alltoall() with a count and a displacement, in extents, for each block.
 *
 * With MPI_IN_PLACE as @p send, the send arrays are not read. Blocks go straight to their
 * members.
 */
LWGRP_API int lwgrp_comm_alltoallv(const void *send, const int sendcounts[], const int senddispls[],
                                   void *recv, const int recvcounts[], const int recvdispls[],
                                   MPI_Datatype type, const lwgrp_comm *comm);

/** lwgrp_comm_alltoallv() with 64-bit arrays. */
LWGRP_API int lwgrp_comm_alltoallv_c(const void *send, const MPI_Count sendcounts[],
                                     const MPI_Aint senddispls[], void *recv,
                                     const MPI_Count recvcounts[], const MPI_Aint recvdispls[],
                                     MPI_Datatype type, const lwgrp_comm *comm);

/** lwgrp_comm_alltoallv() with a datatype for each block, and displacements in bytes. */
LWGRP_API int lwgrp_comm_alltoallw(const void *send, const MPI_Count sendcounts[],
                                   const MPI_Aint senddispls[], const MPI_Datatype sendtypes[],
                                   void *recv, const MPI_Count recvcounts[],
                                   const MPI_Aint recvdispls[], const MPI_Datatype recvtypes[],
                                   const lwgrp_comm *comm);

#endif
