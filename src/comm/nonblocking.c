/* The entry points of the non-blocking collectives. */
#include "comm/comm.h"
#include "entry/collectives.h"

#include <lwgrp/nonblocking.h>

int lwgrp_comm_ibarrier(const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_barrier(lw_start_on_comm(&call, __func__, comm, request), LW_AUTO);
}

int lwgrp_comm_ibcast(void *buf, MPI_Count count, MPI_Datatype type, int root,
                      const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_bcast(lw_start_on_comm(&call, __func__, comm, request), buf, count, type, root,
                    LW_AUTO);
}

int lwgrp_comm_ireduce(const void *send, void *recv, MPI_Count count, MPI_Datatype type, MPI_Op op,
                       int root, const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_reduce(lw_start_on_comm(&call, __func__, comm, request), send, recv, count, type, op,
                     root, LW_AUTO);
}

int lwgrp_comm_iallreduce(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                          MPI_Op op, const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_allreduce(lw_start_on_comm(&call, __func__, comm, request), send, recv, count, type,
                        op, LW_AUTO);
}

int lwgrp_comm_iscan(const void *send, void *recv, MPI_Count count, MPI_Datatype type, MPI_Op op,
                     const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_scan(lw_start_on_comm(&call, __func__, comm, request), send, recv, count, type, op,
                   LW_AUTO);
}

int lwgrp_comm_iexscan(const void *send, void *recv, MPI_Count count, MPI_Datatype type, MPI_Op op,
                       const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_exscan(lw_start_on_comm(&call, __func__, comm, request), send, recv, count, type, op,
                     LW_AUTO);
}

int lwgrp_comm_idouble_exscan(const void *sendleft, void *recvright, const void *sendright,
                              void *recvleft, MPI_Count count, MPI_Datatype type, MPI_Op op,
                              const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_double_exscan(lw_start_on_comm(&call, __func__, comm, request), sendleft, recvright,
                            sendright, recvleft, count, type, op, LW_AUTO);
}

int lwgrp_comm_ireduce_scatter_block(const void *send, void *recv, MPI_Count count,
                                     MPI_Datatype type, MPI_Op op, const lwgrp_comm *comm,
                                     lwgrp_request *request)
{
    lw_call call;
    return lw_reduce_scatter(lw_start_on_comm(&call, __func__, comm, request),
                             LW_REGULAR(send, count), recv, type, op, LW_AUTO);
}

int lwgrp_comm_ireduce_scatter(const void *send, void *recv, const int recvcounts[],
                               MPI_Datatype type, MPI_Op op, const lwgrp_comm *comm,
                               lwgrp_request *request)
{
    lw_call call;
    return lw_reduce_scatter(lw_start_on_comm(&call, __func__, comm, request),
                             LW_VARIED(send, lw_ints(recvcounts, NULL)), recv, type, op, LW_AUTO);
}

int lwgrp_comm_ireduce_scatter_c(const void *send, void *recv, const MPI_Count recvcounts[],
                                 MPI_Datatype type, MPI_Op op, const lwgrp_comm *comm,
                                 lwgrp_request *request)
{
    lw_call call;
    return lw_reduce_scatter(lw_start_on_comm(&call, __func__, comm, request),
                             LW_VARIED(send, lw_wide(recvcounts, NULL)), recv, type, op, LW_AUTO);
}

int lwgrp_comm_igather(const void *send, void *recv, MPI_Count count, MPI_Datatype type, int root,
                       const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_gather(lw_start_on_comm(&call, __func__, comm, request), send, count,
                     LW_REGULAR(recv, count), type, root, LW_AUTO);
}

int lwgrp_comm_iscatter(const void *send, void *recv, MPI_Count count, MPI_Datatype type, int root,
                        const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_scatter(lw_start_on_comm(&call, __func__, comm, request), LW_REGULAR(send, count),
                      recv, count, type, root);
}

int lwgrp_comm_iallgather(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                          const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_allgather(lw_start_on_comm(&call, __func__, comm, request), send,
                        LW_REGULAR(recv, count), type, LW_AUTO);
}

int lwgrp_comm_ialltoall(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                         const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_alltoall(lw_start_on_comm(&call, __func__, comm, request), LW_REGULAR(send, count),
                       LW_REGULAR(recv, count), type, LW_AUTO);
}

int lwgrp_comm_igatherv(const void *send, MPI_Count sendcount, void *recv, const int recvcounts[],
                        const int displs[], MPI_Datatype type, int root, const lwgrp_comm *comm,
                        lwgrp_request *request)
{
    lw_call call;
    return lw_gather(lw_start_on_comm(&call, __func__, comm, request), send, sendcount,
                     LW_VARIED(recv, lw_ints(recvcounts, displs)), type, root, LW_AUTO);
}

int lwgrp_comm_igatherv_c(const void *send, MPI_Count sendcount, void *recv,
                          const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype type,
                          int root, const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_gather(lw_start_on_comm(&call, __func__, comm, request), send, sendcount,
                     LW_VARIED(recv, lw_wide(recvcounts, displs)), type, root, LW_AUTO);
}

int lwgrp_comm_iscatterv(const void *send, const int sendcounts[], const int displs[], void *recv,
                         MPI_Count recvcount, MPI_Datatype type, int root, const lwgrp_comm *comm,
                         lwgrp_request *request)
{
    lw_call call;
    return lw_scatter(lw_start_on_comm(&call, __func__, comm, request),
                      LW_VARIED(send, lw_ints(sendcounts, displs)), recv, recvcount, type, root);
}

int lwgrp_comm_iscatterv_c(const void *send, const MPI_Count sendcounts[], const MPI_Aint displs[],
                           void *recv, MPI_Count recvcount, MPI_Datatype type, int root,
                           const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_scatter(lw_start_on_comm(&call, __func__, comm, request),
                      LW_VARIED(send, lw_wide(sendcounts, displs)), recv, recvcount, type, root);
}

int lwgrp_comm_iallgatherv(const void *send, void *recv, const int counts[], const int displs[],
                           MPI_Datatype type, const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_allgather(lw_start_on_comm(&call, __func__, comm, request), send,
                        LW_VARIED(recv, lw_ints(counts, displs)), type, LW_AUTO);
}

int lwgrp_comm_iallgatherv_c(const void *send, void *recv, const MPI_Count counts[],
                             const MPI_Aint displs[], MPI_Datatype type, const lwgrp_comm *comm,
                             lwgrp_request *request)
{
    lw_call call;
    return lw_allgather(lw_start_on_comm(&call, __func__, comm, request), send,
                        LW_VARIED(recv, lw_wide(counts, displs)), type, LW_AUTO);
}

int lwgrp_comm_ialltoallv(const void *send, const int sendcounts[], const int senddispls[],
                          void *recv, const int recvcounts[], const int recvdispls[],
                          MPI_Datatype type, const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    return lw_alltoall(lw_start_on_comm(&call, __func__, comm, request),
                       LW_VARIED(send, lw_ints(sendcounts, senddispls)),
                       LW_VARIED(recv, lw_ints(recvcounts, recvdispls)), type, LW_AUTO);
}

int lwgrp_comm_ialltoallv_c(const void *send, const MPI_Count sendcounts[],
                            const MPI_Aint senddispls[], void *recv, const MPI_Count recvcounts[],
                            const MPI_Aint recvdispls[], MPI_Datatype type, const lwgrp_comm *comm,
                            lwgrp_request *request)
{
    lw_call call;
    return lw_alltoall(lw_start_on_comm(&call, __func__, comm, request),
                       LW_VARIED(send, lw_wide(sendcounts, senddispls)),
                       LW_VARIED(recv, lw_wide(recvcounts, recvdispls)), type, LW_AUTO);
}

int lwgrp_comm_ialltoallw(const void *send, const MPI_Count sendcounts[],
                          const MPI_Aint senddispls[], const MPI_Datatype sendtypes[], void *recv,
                          const MPI_Count recvcounts[], const MPI_Aint recvdispls[],
                          const MPI_Datatype recvtypes[], const lwgrp_comm *comm,
                          lwgrp_request *request)
{
    lw_call call;
    return lw_alltoallw(lw_start_on_comm(&call, __func__, comm, request),
                        LW_VARIED(send, lw_wide(sendcounts, senddispls)), sendtypes,
                        LW_VARIED(recv, lw_wide(recvcounts, recvdispls)), recvtypes);
}
