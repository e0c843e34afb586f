/** @file
 * The sparse exchange: sending to a few members of a large group, with no index.
 *
 * Parcels find their receivers along the neighbours. A member's memory and work follow the parcels
 * that it sends, forwards and receives, and nothing is O(P).
 */
#ifndef LWGRP_SPARSE_H
#define LWGRP_SPARSE_H

#include "comm.h"
#include "request.h"

/** Data for one member, or from one. */
typedef struct lwgrp_parcel {
    int rank;        /**< the receiver of a parcel that is sent; the sender of a received one */
    MPI_Count count; /**< how many elements it has; may be 0 */
    void *data;      /**< the elements, laid out as the call's datatype says */
} lwgrp_parcel;

/** Send parcels to members that do not know who will send to them.
 *
 * Collective, on any group. Short parcels are forwarded, in ceil(q / 2) rounds. A long one goes
 * straight to its receiver, which takes up to as many rounds again.
 *
 * The caller gets every parcel that is meant for it, empty ones too. They are sorted by sender, and
 * those of one sender are in the order that it gave. Members' datatypes may differ, but each parcel
 * must be a whole number of its receiver's elements; if not, the receiver gets MPI_ERR_TYPE.
 *
 * @param send      @p n parcels, for any ranks in any order; a rank may repeat, or be the caller's
 * @param received  a new array of @p n_received parcels, for lwgrp_parcels_free(). It is NULL if
 *                  there are none, and after an error. Each one's data is aligned for any type.
 */
LWGRP_API int lwgrp_comm_sparse_alltoall(int n, const lwgrp_parcel send[], MPI_Datatype type,
                                         int *n_received, lwgrp_parcel **received,
                                         const lwgrp_comm *comm);

/** Start lwgrp_comm_sparse_alltoall(), under the rules of lwgrp/nonblocking.h. */
LWGRP_API int lwgrp_comm_isparse_alltoall(int n, const lwgrp_parcel send[], MPI_Datatype type,
                                          int *n_received, lwgrp_parcel **received,
                                          const lwgrp_comm *comm, lwgrp_request *request);

/** Free an array of received parcels with all their data, and make it NULL.
 *
 * Local. NULL is ignored, and so is a pointer to NULL.
 */
LWGRP_API int lwgrp_parcels_free(lwgrp_parcel **received);

#endif
