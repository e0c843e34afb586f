/* The entry points of the blocking collectives. */
#include "entry/collectives.h"
#include "comm/comm.h"

#include <lwgrp/collectives.h>

int lwgrp_comm_barrier(const lwgrp_comm *comm)
{
    lw_call call;
    return lw_barrier(lw_on_comm(&call, __func__, comm), LW_AUTO);
}

int lwgrp_comm_bcast(void *buf, MPI_Count count, MPI_Datatype type, int root,
                     const lwgrp_comm *comm)
{
    lw_call call;
    return lw_bcast(lw_on_comm(&call, __func__, comm), buf, count, type, root, LW_AUTO);
}

int lwgrp_comm_reduce(const void *send, void *recv, MPI_Count count, MPI_Datatype type, MPI_Op op,
                      int root, const lwgrp_comm *comm)
{
    lw_call call;
    return lw_reduce(lw_on_comm(&call, __func__, comm), send, recv, count, type, op, root, LW_AUTO);
}

int lwgrp_comm_allreduce(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                         MPI_Op op, const lwgrp_comm *comm)
{
    lw_call call;
    return lw_allreduce(lw_on_comm(&call, __func__, comm), send, recv, count, type, op, LW_AUTO);
}

int lwgrp_comm_scan(const void *send, void *recv, MPI_Count count, MPI_Datatype type, MPI_Op op,
                    const lwgrp_comm *comm)
{
    lw_call call;
    return lw_scan(lw_on_comm(&call, __func__, comm), send, recv, count, type, op, LW_AUTO);
}

int lwgrp_comm_exscan(const void *send, void *recv, MPI_Count count, MPI_Datatype type, MPI_Op op,
                      const lwgrp_comm *comm)
{
    lw_call call;
    return lw_exscan(lw_on_comm(&call, __func__, comm), send, recv, count, type, op, LW_AUTO);
}

int lwgrp_comm_double_exscan(const void *sendleft, void *recvright, const void *sendright,
                             void *recvleft, MPI_Count count, MPI_Datatype type, MPI_Op op,
                             const lwgrp_comm *comm)
{
    lw_call call;
    return lw_double_exscan(lw_on_comm(&call, __func__, comm), sendleft, recvright, sendright,
                            recvleft, count, type, op, LW_AUTO);
}

int lwgrp_comm_reduce_scatter_block(const void *send, void *recv, MPI_Count count,
                                    MPI_Datatype type, MPI_Op op, const lwgrp_comm *comm)
{
    lw_call call;
    return lw_reduce_scatter(lw_on_comm(&call, __func__, comm), LW_REGULAR(send, count), recv, type,
                             op, LW_AUTO);
}

int lwgrp_comm_reduce_scatter(const void *send, void *recv, const int recvcounts[],
                              MPI_Datatype type, MPI_Op op, const lwgrp_comm *comm)
{
    lw_call call;
    return lw_reduce_scatter(lw_on_comm(&call, __func__, comm),
                             LW_VARIED(send, lw_ints(recvcounts, NULL)), recv, type, op, LW_AUTO);
}

int lwgrp_comm_reduce_scatter_c(const void *send, void *recv, const MPI_Count recvcounts[],
                                MPI_Datatype type, MPI_Op op, const lwgrp_comm *comm)
{
    lw_call call;
    return lw_reduce_scatter(lw_on_comm(&call, __func__, comm),
                             LW_VARIED(send, lw_wide(recvcounts, NULL)), recv, type, op, LW_AUTO);
}

int lwgrp_comm_gather(const void *send, void *recv, MPI_Count count, MPI_Datatype type, int root,
                      const lwgrp_comm *comm)
{
    lw_call call;
    return lw_gather(lw_on_comm(&call, __func__, comm), send, count, LW_REGULAR(recv, count), type,
                     root, LW_AUTO);
}

int lwgrp_comm_scatter(const void *send, void *recv, MPI_Count count, MPI_Datatype type, int root,
                       const lwgrp_comm *comm)
{
    lw_call call;
    return lw_scatter(lw_on_comm(&call, __func__, comm), LW_REGULAR(send, count), recv, count, type,
                      root);
}

int lwgrp_comm_allgather(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                         const lwgrp_comm *comm)
{
    lw_call call;
    return lw_allgather(lw_on_comm(&call, __func__, comm), send, LW_REGULAR(recv, count), type,
                        LW_AUTO);
}

int lwgrp_comm_alltoall(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                        const lwgrp_comm *comm)
{
    lw_call call;
    return lw_alltoall(lw_on_comm(&call, __func__, comm), LW_REGULAR(send, count),
                       LW_REGULAR(recv, count), type, LW_AUTO);
}

int lwgrp_comm_gatherv(const void *send, MPI_Count sendcount, void *recv, const int recvcounts[],
                       const int displs[], MPI_Datatype type, int root, const lwgrp_comm *comm)
{
    lw_call call;
    return lw_gather(lw_on_comm(&call, __func__, comm), send, sendcount,
                     LW_VARIED(recv, lw_ints(recvcounts, displs)), type, root, LW_AUTO);
}

int lwgrp_comm_gatherv_c(const void *send, MPI_Count sendcount, void *recv,
                         const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype type,
                         int root, const lwgrp_comm *comm)
{
    lw_call call;
    return lw_gather(lw_on_comm(&call, __func__, comm), send, sendcount,
                     LW_VARIED(recv, lw_wide(recvcounts, displs)), type, root, LW_AUTO);
}

int lwgrp_comm_scatterv(const void *send, const int sendcounts[], const int displs[], void *recv,
                        MPI_Count recvcount, MPI_Datatype type, int root, const lwgrp_comm *comm)
{
    lw_call call;
    return lw_scatter(lw_on_comm(&call, __func__, comm),
                      LW_VARIED(send, lw_ints(sendcounts, displs)), recv, recvcount, type, root);
}

int lwgrp_comm_scatterv_c(const void *send, const MPI_Count sendcounts[], const MPI_Aint displs[],
                          void *recv, MPI_Count recvcount, MPI_Datatype type, int root,
                          const lwgrp_comm *comm)
{
    lw_call call;
    return lw_scatter(lw_on_comm(&call, __func__, comm),
                      LW_VARIED(send, lw_wide(sendcounts, displs)), recv, recvcount, type, root);
}

int lwgrp_comm_allgatherv(const void *send, void *recv, const int counts[], const int displs[],
                          MPI_Datatype type, const lwgrp_comm *comm)
{
    lw_call call;
    return lw_allgather(lw_on_comm(&call, __func__, comm), send,
                        LW_VARIED(recv, lw_ints(counts, displs)), type, LW_AUTO);
}

int lwgrp_comm_allgatherv_c(const void *send, void *recv, const MPI_Count counts[],
                            const MPI_Aint displs[], MPI_Datatype type, const lwgrp_comm *comm)
{
    lw_call call;
    return lw_allgather(lw_on_comm(&call, __func__, comm), send,
                        LW_VARIED(recv, lw_wide(counts, displs)), type, LW_AUTO);
}

int lwgrp_comm_alltoallv(const void *send, const int sendcounts[], const int senddispls[],
                         void *recv, const int recvcounts[], const int recvdispls[],
                         MPI_Datatype type, const lwgrp_comm *comm)
{
    lw_call call;
    return lw_alltoall(lw_on_comm(&call, __func__, comm),
                       LW_VARIED(send, lw_ints(sendcounts, senddispls)),
                       LW_VARIED(recv, lw_ints(recvcounts, recvdispls)), type, LW_AUTO);
}

int lwgrp_comm_alltoallv_c(const void *send, const MPI_Count sendcounts[],
                           const MPI_Aint senddispls[], void *recv, const MPI_Count recvcounts[],
                           const MPI_Aint recvdispls[], MPI_Datatype type, const lwgrp_comm *comm)
{
    lw_call call;
    return lw_alltoall(lw_on_comm(&call, __func__, comm),
                       LW_VARIED(send, lw_wide(sendcounts, senddispls)),
                       LW_VARIED(recv, lw_wide(recvcounts, recvdispls)), type, LW_AUTO);
}

int lwgrp_comm_alltoallw(const void *send, const MPI_Count sendcounts[],
                         const MPI_Aint senddispls[], const MPI_Datatype sendtypes[], void *recv,
                         const MPI_Count recvcounts[], const MPI_Aint recvdispls[],
                         const MPI_Datatype recvtypes[], const lwgrp_comm *comm)
{
    lw_call call;
    return lw_alltoallw(lw_on_comm(&call, __func__, comm),
                        LW_VARIED(send, lw_wide(sendcounts, senddispls)), sendtypes,
                        LW_VARIED(recv, lw_wide(recvcounts, recvdispls)), recvtypes);
}
