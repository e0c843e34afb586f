/* The table of the public collectives: which group each takes, and which algorithm it names.
 *
 * A macro for each collective has its parameters, and hands them to that collective's function in
 * the folder `entry`. The lines below the macro are its forms.
 */
#include "comm/comm.h"
#include "entry/collectives.h"
#include "logring/logring.h"

#include <lwgrp.h>

/* clang-format off */

/* The last parameters of each form, and how it opens its call on them. */
#define COMM const lwgrp_comm *comm
#define OPEN_COMM lw_on_comm(&call, __func__, comm)
#define STARTED const lwgrp_comm *comm, lwgrp_request *request
#define OPEN_STARTED lw_start_on_comm(&call, __func__, comm, request)
#define LOGRING const lwgrp_ring *ring, const lwgrp_logring *logring
#define OPEN_LOGRING lw_on_logring(&call, __func__, ring, logring)
#define LOGCHAIN const lwgrp_chain *chain, const lwgrp_logchain *logchain
#define OPEN_LOGCHAIN lw_on_logchain(&call, __func__, chain, logchain)
#define CHAIN const lwgrp_chain *chain
#define OPEN_CHAIN lw_on_chain(&call, __func__, chain)
#define RING const lwgrp_ring *ring
#define OPEN_RING lw_on_ring(&call, __func__, ring)

#define RETURNS(result) { lw_call call; return result; }

#define BARRIER(name, form, algorithm) \
    int name(form) \
    RETURNS(lw_barrier(OPEN_##form, algorithm))
BARRIER(lwgrp_comm_barrier, COMM, LW_AUTO)
BARRIER(lwgrp_comm_ibarrier, STARTED, LW_AUTO)
BARRIER(lwgrp_logring_barrier, LOGRING, LW_AUTO)
BARRIER(lwgrp_logring_barrier_dissemination, LOGRING, LW_DISSEMINATION)
BARRIER(lwgrp_chain_barrier_dissemination, CHAIN, LW_DISSEMINATION)

#define BCAST(name, form, algorithm) \
    int name(void *buf, MPI_Count count, MPI_Datatype type, int root, form) \
    RETURNS(lw_bcast(OPEN_##form, buf, count, type, root, algorithm))
BCAST(lwgrp_comm_bcast, COMM, LW_AUTO)
BCAST(lwgrp_comm_ibcast, STARTED, LW_AUTO)
BCAST(lwgrp_logring_bcast, LOGRING, LW_AUTO)
BCAST(lwgrp_logring_bcast_binomial, LOGRING, LW_BINOMIAL)

#define REDUCE(name, form, algorithm) \
    int name(const void *send, void *recv, MPI_Count count, MPI_Datatype type, MPI_Op op, \
             int root, form) \
    RETURNS(lw_reduce(OPEN_##form, send, recv, count, type, op, root, algorithm))
REDUCE(lwgrp_comm_reduce, COMM, LW_AUTO)
REDUCE(lwgrp_comm_ireduce, STARTED, LW_AUTO)
REDUCE(lwgrp_logring_reduce, LOGRING, LW_AUTO)
REDUCE(lwgrp_logring_reduce_recursive, LOGRING, LW_BINOMIAL)
REDUCE(lwgrp_logchain_reduce_recursive, LOGCHAIN, LW_BINOMIAL)

#define ALLREDUCE(name, form, algorithm) \
    int name(const void *send, void *recv, MPI_Count count, MPI_Datatype type, MPI_Op op, form) \
    RETURNS(lw_allreduce(OPEN_##form, send, recv, count, type, op, algorithm))
ALLREDUCE(lwgrp_comm_allreduce, COMM, LW_AUTO)
ALLREDUCE(lwgrp_comm_iallreduce, STARTED, LW_AUTO)
ALLREDUCE(lwgrp_logring_allreduce, LOGRING, LW_AUTO)
ALLREDUCE(lwgrp_logring_allreduce_recursive, LOGRING, LW_RECURSIVE)
ALLREDUCE(lwgrp_logchain_allreduce_recursive, LOGCHAIN, LW_RECURSIVE)
ALLREDUCE(lwgrp_chain_allreduce_recursive, CHAIN, LW_RECURSIVE)

#define SCAN(name, form, algorithm) \
    int name(const void *send, void *recv, MPI_Count count, MPI_Datatype type, MPI_Op op, form) \
    RETURNS(lw_scan(OPEN_##form, send, recv, count, type, op, algorithm))
SCAN(lwgrp_comm_scan, COMM, LW_AUTO)
SCAN(lwgrp_comm_iscan, STARTED, LW_AUTO)
SCAN(lwgrp_logring_scan, LOGRING, LW_AUTO)
SCAN(lwgrp_logring_scan_linear, LOGRING, LW_LINEAR)
SCAN(lwgrp_logring_scan_tree, LOGRING, LW_TREE)
SCAN(lwgrp_logring_scan_recursive, LOGRING, LW_RECURSIVE)

#define EXSCAN(name, form, algorithm) \
    int name(const void *send, void *recv, MPI_Count count, MPI_Datatype type, MPI_Op op, form) \
    RETURNS(lw_exscan(OPEN_##form, send, recv, count, type, op, algorithm))
EXSCAN(lwgrp_comm_exscan, COMM, LW_AUTO)
EXSCAN(lwgrp_comm_iexscan, STARTED, LW_AUTO)
EXSCAN(lwgrp_logring_exscan, LOGRING, LW_AUTO)
EXSCAN(lwgrp_logring_exscan_recursive, LOGRING, LW_RECURSIVE)
EXSCAN(lwgrp_chain_exscan_recursive, CHAIN, LW_RECURSIVE)

#define DOUBLE_EXSCAN(name, form, algorithm) \
    int name(const void *sendleft, void *recvright, const void *sendright, void *recvleft, \
             MPI_Count count, MPI_Datatype type, MPI_Op op, form) \
    RETURNS(lw_double_exscan(OPEN_##form, sendleft, recvright, sendright, recvleft, count, type, \
            op, algorithm))
DOUBLE_EXSCAN(lwgrp_comm_double_exscan, COMM, LW_AUTO)
DOUBLE_EXSCAN(lwgrp_comm_idouble_exscan, STARTED, LW_AUTO)
DOUBLE_EXSCAN(lwgrp_logring_double_exscan, LOGRING, LW_AUTO)
DOUBLE_EXSCAN(lwgrp_logring_double_exscan_recursive, LOGRING, LW_RECURSIVE)
DOUBLE_EXSCAN(lwgrp_chain_double_exscan_recursive, CHAIN, LW_RECURSIVE)

#define REDUCE_SCATTER_BLOCK(name, form, algorithm) \
    int name(const void *send, void *recv, MPI_Count count, MPI_Datatype type, MPI_Op op, form) \
    RETURNS(lw_reduce_scatter(OPEN_##form, LW_REGULAR(send, count), recv, type, op, algorithm))
REDUCE_SCATTER_BLOCK(lwgrp_comm_reduce_scatter_block, COMM, LW_AUTO)
REDUCE_SCATTER_BLOCK(lwgrp_comm_ireduce_scatter_block, STARTED, LW_AUTO)
REDUCE_SCATTER_BLOCK(lwgrp_logring_reduce_scatter_block, LOGRING, LW_AUTO)

#define REDUCE_SCATTER(name, form, algorithm) \
    int name(const void *send, void *recv, const int recvcounts[], MPI_Datatype type, MPI_Op op, \
             form) \
    RETURNS(lw_reduce_scatter(OPEN_##form, LW_VARIED(send, lw_ints(recvcounts, NULL)), recv, \
            type, op, algorithm))
REDUCE_SCATTER(lwgrp_comm_reduce_scatter, COMM, LW_AUTO)
REDUCE_SCATTER(lwgrp_comm_ireduce_scatter, STARTED, LW_AUTO)
REDUCE_SCATTER(lwgrp_logring_reduce_scatter, LOGRING, LW_AUTO)
REDUCE_SCATTER(lwgrp_logring_reduce_scatter_halving, LOGRING, LW_HALVING)
REDUCE_SCATTER(lwgrp_logring_reduce_scatter_ring, LOGRING, LW_RING)
REDUCE_SCATTER(lwgrp_logring_reduce_scatter_butterfly, LOGRING, LW_BUTTERFLY)

#define REDUCE_SCATTER_C(name, form, algorithm) \
    int name(const void *send, void *recv, const MPI_Count recvcounts[], MPI_Datatype type, \
             MPI_Op op, form) \
    RETURNS(lw_reduce_scatter(OPEN_##form, LW_VARIED(send, lw_wide(recvcounts, NULL)), recv, \
            type, op, algorithm))
REDUCE_SCATTER_C(lwgrp_comm_reduce_scatter_c, COMM, LW_AUTO)
REDUCE_SCATTER_C(lwgrp_comm_ireduce_scatter_c, STARTED, LW_AUTO)

#define GATHER(name, form, algorithm) \
    int name(const void *send, void *recv, MPI_Count count, MPI_Datatype type, int root, form) \
    RETURNS(lw_gather(OPEN_##form, send, count, LW_REGULAR(recv, count), lw_one_type(type), root, \
            algorithm))
GATHER(lwgrp_comm_gather, COMM, LW_AUTO)
GATHER(lwgrp_comm_igather, STARTED, LW_AUTO)
GATHER(lwgrp_logring_gather, LOGRING, LW_AUTO)
GATHER(lwgrp_logring_gather_brucks, LOGRING, LW_BINOMIAL)

#define SCATTER(name, form) \
    int name(const void *send, void *recv, MPI_Count count, MPI_Datatype type, int root, form) \
    RETURNS(lw_scatter(OPEN_##form, LW_REGULAR(send, count), recv, count, lw_one_type(type), \
            root))
SCATTER(lwgrp_comm_scatter, COMM)
SCATTER(lwgrp_comm_iscatter, STARTED)
SCATTER(lwgrp_logring_scatter, LOGRING)

#define ALLGATHER(name, form, algorithm) \
    int name(const void *send, void *recv, MPI_Count count, MPI_Datatype type, form) \
    RETURNS(lw_allgather(OPEN_##form, send, LW_REGULAR(recv, count), type, algorithm))
ALLGATHER(lwgrp_comm_allgather, COMM, LW_AUTO)
ALLGATHER(lwgrp_comm_iallgather, STARTED, LW_AUTO)
ALLGATHER(lwgrp_logring_allgather, LOGRING, LW_AUTO)
ALLGATHER(lwgrp_logring_allgather_brucks, LOGRING, LW_BRUCKS)

#define ALLTOALL(name, form, algorithm) \
    int name(const void *send, void *recv, MPI_Count count, MPI_Datatype type, form) \
    RETURNS(lw_alltoall(OPEN_##form, LW_REGULAR(send, count), LW_REGULAR(recv, count), \
            lw_one_type(type), algorithm))
ALLTOALL(lwgrp_comm_alltoall, COMM, LW_AUTO)
ALLTOALL(lwgrp_comm_ialltoall, STARTED, LW_AUTO)
ALLTOALL(lwgrp_logring_alltoall, LOGRING, LW_AUTO)
ALLTOALL(lwgrp_logring_alltoall_brucks, LOGRING, LW_BRUCKS)
ALLTOALL(lwgrp_logring_alltoall_pairwise, LOGRING, LW_PAIRWISE)
ALLTOALL(lwgrp_logring_alltoall_ring_barrier, LOGRING, LW_RING_BARRIER)

#define GATHERV(name, form, algorithm) \
    int name(const void *send, MPI_Count sendcount, void *recv, const int recvcounts[], \
             const int displs[], MPI_Datatype type, int root, form) \
    RETURNS(lw_gather(OPEN_##form, send, sendcount, LW_VARIED(recv, lw_ints(recvcounts, displs)), \
            lw_one_type(type), root, algorithm))
GATHERV(lwgrp_comm_gatherv, COMM, LW_AUTO)
GATHERV(lwgrp_comm_igatherv, STARTED, LW_AUTO)
GATHERV(lwgrp_logring_gatherv, LOGRING, LW_AUTO)

#define GATHERV_C(name, form, algorithm) \
    int name(const void *send, MPI_Count sendcount, void *recv, const MPI_Count recvcounts[], \
             const MPI_Aint displs[], MPI_Datatype type, int root, form) \
    RETURNS(lw_gather(OPEN_##form, send, sendcount, LW_VARIED(recv, lw_wide(recvcounts, displs)), \
            lw_one_type(type), root, algorithm))
GATHERV_C(lwgrp_comm_gatherv_c, COMM, LW_AUTO)
GATHERV_C(lwgrp_comm_igatherv_c, STARTED, LW_AUTO)

#define SCATTERV(name, form) \
    int name(const void *send, const int sendcounts[], const int displs[], void *recv, \
             MPI_Count recvcount, MPI_Datatype type, int root, form) \
    RETURNS(lw_scatter(OPEN_##form, LW_VARIED(send, lw_ints(sendcounts, displs)), recv, \
            recvcount, lw_one_type(type), root))
SCATTERV(lwgrp_comm_scatterv, COMM)
SCATTERV(lwgrp_comm_iscatterv, STARTED)
SCATTERV(lwgrp_logring_scatterv, LOGRING)

#define SCATTERV_C(name, form) \
    int name(const void *send, const MPI_Count sendcounts[], const MPI_Aint displs[], void *recv, \
             MPI_Count recvcount, MPI_Datatype type, int root, form) \
    RETURNS(lw_scatter(OPEN_##form, LW_VARIED(send, lw_wide(sendcounts, displs)), recv, \
            recvcount, lw_one_type(type), root))
SCATTERV_C(lwgrp_comm_scatterv_c, COMM)
SCATTERV_C(lwgrp_comm_iscatterv_c, STARTED)

#define ALLGATHERV(name, form, algorithm) \
    int name(const void *send, void *recv, const int counts[], const int displs[], \
             MPI_Datatype type, form) \
    RETURNS(lw_allgather(OPEN_##form, send, LW_VARIED(recv, lw_ints(counts, displs)), type, \
            algorithm))
ALLGATHERV(lwgrp_comm_allgatherv, COMM, LW_AUTO)
ALLGATHERV(lwgrp_comm_iallgatherv, STARTED, LW_AUTO)
ALLGATHERV(lwgrp_logring_allgatherv, LOGRING, LW_AUTO)
ALLGATHERV(lwgrp_logring_allgatherv_brucks, LOGRING, LW_BRUCKS)

#define ALLGATHERV_C(name, form, algorithm) \
    int name(const void *send, void *recv, const MPI_Count counts[], const MPI_Aint displs[], \
             MPI_Datatype type, form) \
    RETURNS(lw_allgather(OPEN_##form, send, LW_VARIED(recv, lw_wide(counts, displs)), type, \
            algorithm))
ALLGATHERV_C(lwgrp_comm_allgatherv_c, COMM, LW_AUTO)
ALLGATHERV_C(lwgrp_comm_iallgatherv_c, STARTED, LW_AUTO)

#define ALLTOALLV(name, form, algorithm) \
    int name(const void *send, const int sendcounts[], const int senddispls[], void *recv, \
             const int recvcounts[], const int recvdispls[], MPI_Datatype type, form) \
    RETURNS(lw_alltoall( OPEN_##form, LW_VARIED(send, lw_ints(sendcounts, senddispls)), \
            LW_VARIED(recv, lw_ints(recvcounts, recvdispls)), lw_one_type(type), algorithm))
ALLTOALLV(lwgrp_comm_alltoallv, COMM, LW_AUTO)
ALLTOALLV(lwgrp_ring_alltoallv_linear, RING, LW_WINDOWED)

#define ALLTOALLV_C(name, form, algorithm) \
    int name(const void *send, const MPI_Count sendcounts[], const MPI_Aint senddispls[], \
             void *recv, const MPI_Count recvcounts[], const MPI_Aint recvdispls[], \
             MPI_Datatype type, form) \
    RETURNS(lw_alltoall( OPEN_##form, LW_VARIED(send, lw_wide(sendcounts, senddispls)), \
            LW_VARIED(recv, lw_wide(recvcounts, recvdispls)), lw_one_type(type), algorithm))
ALLTOALLV_C(lwgrp_comm_alltoallv_c, COMM, LW_AUTO)

#define ALLTOALLW(name, form) \
    int name(const void *send, const MPI_Count sendcounts[], const MPI_Aint senddispls[], \
             const MPI_Datatype sendtypes[], void *recv, const MPI_Count recvcounts[], \
             const MPI_Aint recvdispls[], const MPI_Datatype recvtypes[], form) \
    RETURNS(lw_alltoallw(OPEN_##form, LW_VARIED(send, lw_wide(sendcounts, senddispls)), \
            sendtypes, LW_VARIED(recv, lw_wide(recvcounts, recvdispls)), recvtypes))
ALLTOALLW(lwgrp_comm_alltoallw, COMM)
ALLTOALLW(lwgrp_comm_ialltoallw, STARTED)

#define IALLTOALLV(name, form, algorithm) \
    int name(const void *send, const int sendcounts[], const int senddispls[], void *recv, \
             const int recvcounts[], const int recvdispls[], MPI_Datatype type, form) \
    RETURNS(lw_alltoall(OPEN_##form, LW_VARIED(send, lw_ints(sendcounts, senddispls)), \
            LW_VARIED(recv, lw_ints(recvcounts, recvdispls)), lw_one_type(type), algorithm))
IALLTOALLV(lwgrp_comm_ialltoallv, STARTED, LW_AUTO)
IALLTOALLV(lwgrp_logring_alltoallv, LOGRING, LW_AUTO)
IALLTOALLV(lwgrp_logring_alltoallv_linear, LOGRING, LW_WINDOWED)

#define IALLTOALLV_C(name, form, algorithm) \
    int name(const void *send, const MPI_Count sendcounts[], const MPI_Aint senddispls[], \
             void *recv, const MPI_Count recvcounts[], const MPI_Aint recvdispls[], \
             MPI_Datatype type, form) \
    RETURNS(lw_alltoall(OPEN_##form, LW_VARIED(send, lw_wide(sendcounts, senddispls)), \
            LW_VARIED(recv, lw_wide(recvcounts, recvdispls)), lw_one_type(type), algorithm))
IALLTOALLV_C(lwgrp_comm_ialltoallv_c, STARTED, LW_AUTO)
