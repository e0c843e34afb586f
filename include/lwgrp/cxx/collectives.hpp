// The collectives of lwgrp::comm that work on the caller's buffers.
//
// bindings/generator writes this file. Do not edit it.
#ifndef LWGRP_CXX_COLLECTIVES_HPP
#define LWGRP_CXX_COLLECTIVES_HPP

#include "handle.hpp"
#include "request.hpp"
#include "sizes.hpp"

// clang-format off
namespace lwgrp::detail {

class collectives : public handle {
public:
    /// Return once every member has called.
    void barrier() const
    {
        check(lwgrp_comm_barrier(native_handle()));
    }

    /// Copy the root's buf to every member.
    void bcast(buffer buf, int root) const
    {
        sizes used("bcast", rank(), size());
        used.one("buf", buf);
        check(lwgrp_comm_bcast(buf.data(), used.count(), used.type(), root, native_handle()));
    }

    /// Fold all members' vectors into the root's recv.
    void reduce(const_buffer send, buffer recv, MPI_Op op, int root) const
    {
        sizes used("reduce", rank(), size());
        used.one("send", send);
        if (rank() == root) used.one("recv", recv);
        check(lwgrp_comm_reduce(send.data(), recv.data(), used.count(), used.type(), op, root,
            native_handle()));
    }

    /// Fold all members' vectors into every member's recv.
    void allreduce(const_buffer send, buffer recv, MPI_Op op) const
    {
        sizes used("allreduce", rank(), size());
        used.one("send", send);
        used.one("recv", recv);
        check(lwgrp_comm_allreduce(send.data(), recv.data(), used.count(), used.type(), op,
            native_handle()));
    }

    /// Give rank r the fold of the vectors of ranks 0 to r.
    void scan(const_buffer send, buffer recv, MPI_Op op) const
    {
        sizes used("scan", rank(), size());
        used.one("send", send);
        used.one("recv", recv);
        check(lwgrp_comm_scan(send.data(), recv.data(), used.count(), used.type(), op,
            native_handle()));
    }

    /// Give rank r the fold of the vectors of ranks 0 to r - 1.
    void exscan(const_buffer send, buffer recv, MPI_Op op) const
    {
        sizes used("exscan", rank(), size());
        used.one("send", send);
        used.one("recv", recv);
        check(lwgrp_comm_exscan(send.data(), recv.data(), used.count(), used.type(), op,
            native_handle()));
    }

    /// Run an exclusive scan in each direction at once.
    void double_exscan(const_buffer sendleft, buffer recvright, const_buffer sendright,
        buffer recvleft, MPI_Op op) const
    {
        sizes used("double_exscan", rank(), size());
        used.one("sendleft", sendleft);
        used.one("recvright", recvright);
        used.one("sendright", sendright);
        used.one("recvleft", recvleft);
        check(lwgrp_comm_double_exscan(sendleft.data(), recvright.data(), sendright.data(),
            recvleft.data(), used.count(), used.type(), op, native_handle()));
    }

    /// Fold vectors of P blocks of count elements, and give rank r block r of the result.
    void reduce_scatter_block(const_buffer send, buffer recv, MPI_Op op) const
    {
        sizes used("reduce_scatter_block", rank(), size());
        used.each("send", send);
        send.is_in_place() ? used.each("recv", recv) : used.one("recv", recv);
        check(lwgrp_comm_reduce_scatter_block(send.data(), recv.data(), used.count(), used.type(),
            op, native_handle()));
    }

    /// reduce_scatter_block() with recvcounts[r] elements in block r.
    void reduce_scatter(const_buffer send, buffer recv, const counts &recvcounts, MPI_Op op) const
    {
        sizes used("reduce_scatter", rank(), size());
        used.total("send", send, recvcounts);
        send.is_in_place() ? used.total("recv", recv, recvcounts) : used.own("recv", recv,
            recvcounts);
        check(lwgrp_comm_reduce_scatter_c(send.data(), recv.data(), recvcounts.data(), used.type(),
            op, native_handle()));
    }

    /// Collect count elements from each member into the root's recv, in rank order.
    void gather(const_buffer send, buffer recv, int root) const
    {
        sizes used("gather", rank(), size());
        used.one("send", send);
        if (rank() == root) used.each("recv", recv);
        check(lwgrp_comm_gather(send.data(), recv.data(), used.count(), used.type(), root,
            native_handle()));
    }

    /// Give rank r block r, of count elements, of the root's send.
    void scatter(const_buffer send, buffer recv, int root) const
    {
        sizes used("scatter", rank(), size());
        if (rank() == root) used.each("send", send);
        used.one("recv", recv);
        check(lwgrp_comm_scatter(send.data(), recv.data(), used.count(), used.type(), root,
            native_handle()));
    }

    /// Collect count elements from each member into every member's recv, in rank order.
    void allgather(const_buffer send, buffer recv) const
    {
        sizes used("allgather", rank(), size());
        used.one("send", send);
        used.each("recv", recv);
        check(lwgrp_comm_allgather(send.data(), recv.data(), used.count(), used.type(),
            native_handle()));
    }

    /// Give rank r block r, of count elements, of every member's send.
    void alltoall(const_buffer send, buffer recv) const
    {
        sizes used("alltoall", rank(), size());
        used.each("send", send);
        used.each("recv", recv);
        check(lwgrp_comm_alltoall(send.data(), recv.data(), used.count(), used.type(),
            native_handle()));
    }

    /// gather() with recvcounts[r] elements from rank r, placed displs[r] extents into recv.
    void gatherv(const_buffer send, buffer recv, const counts &recvcounts,
        const displacements &displs, int root) const
    {
        sizes used("gatherv", rank(), size());
        used.one("send", send);
        if (rank() == root) used.vector("recv", recv, recvcounts, displs);
        check(lwgrp_comm_gatherv_c(send.data(), used.count(), recv.data(), recvcounts.data(),
            displs.data(), used.type(), root, native_handle()));
    }

    /// scatter() with sendcounts[r] elements for rank r, taken displs[r] extents into send.
    void scatterv(const_buffer send, const counts &sendcounts, const displacements &displs,
        buffer recv, int root) const
    {
        sizes used("scatterv", rank(), size());
        if (rank() == root) used.vector("send", send, sendcounts, displs);
        used.one("recv", recv);
        check(lwgrp_comm_scatterv_c(send.data(), sendcounts.data(), displs.data(), recv.data(),
            used.count(), used.type(), root, native_handle()));
    }

    /// allgather() with counts[r] elements from rank r, placed displs[r] extents into recv.
    void allgatherv(const_buffer send, buffer recv, const counts &recvcounts,
        const displacements &displs) const
    {
        sizes used("allgatherv", rank(), size());
        used.own("send", send, recvcounts);
        used.vector("recv", recv, recvcounts, displs);
        check(lwgrp_comm_allgatherv_c(send.data(), recv.data(), recvcounts.data(), displs.data(),
            used.type(), native_handle()));
    }

    /// alltoall() with a count and a displacement, in extents, for each block.
    void alltoallv(const_buffer send, const counts &sendcounts, const displacements &senddispls,
        buffer recv, const counts &recvcounts, const displacements &recvdispls) const
    {
        sizes used("alltoallv", rank(), size());
        used.vector("send", send, sendcounts, senddispls);
        used.vector("recv", recv, recvcounts, recvdispls);
        check(lwgrp_comm_alltoallv_c(send.data(), sendcounts.data(), senddispls.data(), recv.data(),
            recvcounts.data(), recvdispls.data(), used.type(), native_handle()));
    }

    /// alltoallv() with a datatype for each block, and displacements in bytes.
    void alltoallw(const_buffer send, const counts &sendcounts, const displacements &senddispls,
        const datatypes &sendtypes, buffer recv, const counts &recvcounts,
        const displacements &recvdispls, const datatypes &recvtypes) const
    {
        sizes used("alltoallw", rank(), size());
        used.typed("send", send, sendcounts, senddispls, sendtypes);
        used.typed("recv", recv, recvcounts, recvdispls, recvtypes);
        check(lwgrp_comm_alltoallw(send.data(), sendcounts.data(), senddispls.data(),
            sendtypes.data(), recv.data(), recvcounts.data(), recvdispls.data(), recvtypes.data(),
            native_handle()));
    }

    /// Start barrier().
    [[nodiscard]] request ibarrier() const
    {
        request started;
        check(lwgrp_comm_ibarrier(native_handle(), started.native_handle()));
        return started;
    }

    /// Start bcast().
    [[nodiscard]] request ibcast(buffer buf, int root) const
    {
        sizes used("ibcast", rank(), size());
        used.one("buf", buf);
        request started;
        check(lwgrp_comm_ibcast(buf.data(), used.count(), used.type(), root, native_handle(),
            started.native_handle()));
        return started;
    }

    /// Start reduce().
    [[nodiscard]] request ireduce(lasting_buffer send, buffer recv, MPI_Op op, int root) const
    {
        sizes used("ireduce", rank(), size());
        used.one("send", send);
        if (rank() == root) used.one("recv", recv);
        request started;
        check(lwgrp_comm_ireduce(send.data(), recv.data(), used.count(), used.type(), op, root,
            native_handle(), started.native_handle()));
        return started;
    }

    /// Start allreduce().
    [[nodiscard]] request iallreduce(lasting_buffer send, buffer recv, MPI_Op op) const
    {
        sizes used("iallreduce", rank(), size());
        used.one("send", send);
        used.one("recv", recv);
        request started;
        check(lwgrp_comm_iallreduce(send.data(), recv.data(), used.count(), used.type(), op,
            native_handle(), started.native_handle()));
        return started;
    }

    /// Start scan().
    [[nodiscard]] request iscan(lasting_buffer send, buffer recv, MPI_Op op) const
    {
        sizes used("iscan", rank(), size());
        used.one("send", send);
        used.one("recv", recv);
        request started;
        check(lwgrp_comm_iscan(send.data(), recv.data(), used.count(), used.type(), op,
            native_handle(), started.native_handle()));
        return started;
    }

    /// Start exscan().
    [[nodiscard]] request iexscan(lasting_buffer send, buffer recv, MPI_Op op) const
    {
        sizes used("iexscan", rank(), size());
        used.one("send", send);
        used.one("recv", recv);
        request started;
        check(lwgrp_comm_iexscan(send.data(), recv.data(), used.count(), used.type(), op,
            native_handle(), started.native_handle()));
        return started;
    }

    /// Start double_exscan().
    [[nodiscard]] request idouble_exscan(lasting_buffer sendleft, buffer recvright,
        lasting_buffer sendright, buffer recvleft, MPI_Op op) const
    {
        sizes used("idouble_exscan", rank(), size());
        used.one("sendleft", sendleft);
        used.one("recvright", recvright);
        used.one("sendright", sendright);
        used.one("recvleft", recvleft);
        request started;
        check(lwgrp_comm_idouble_exscan(sendleft.data(), recvright.data(), sendright.data(),
            recvleft.data(), used.count(), used.type(), op, native_handle(),
            started.native_handle()));
        return started;
    }

    /// Start reduce_scatter_block().
    [[nodiscard]] request ireduce_scatter_block(lasting_buffer send, buffer recv, MPI_Op op) const
    {
        sizes used("ireduce_scatter_block", rank(), size());
        used.each("send", send);
        send.is_in_place() ? used.each("recv", recv) : used.one("recv", recv);
        request started;
        check(lwgrp_comm_ireduce_scatter_block(send.data(), recv.data(), used.count(), used.type(),
            op, native_handle(), started.native_handle()));
        return started;
    }

    /// Start reduce_scatter().
    [[nodiscard]] request ireduce_scatter(lasting_buffer send, buffer recv,
        const counts &recvcounts, MPI_Op op) const
    {
        sizes used("ireduce_scatter", rank(), size());
        used.total("send", send, recvcounts);
        send.is_in_place() ? used.total("recv", recv, recvcounts) : used.own("recv", recv,
            recvcounts);
        request started(keep(recvcounts));
        check(lwgrp_comm_ireduce_scatter_c(send.data(), recv.data(), recvcounts.data(), used.type(),
            op, native_handle(), started.native_handle()));
        return started;
    }

    /// Start gather().
    [[nodiscard]] request igather(lasting_buffer send, buffer recv, int root) const
    {
        sizes used("igather", rank(), size());
        used.one("send", send);
        if (rank() == root) used.each("recv", recv);
        request started;
        check(lwgrp_comm_igather(send.data(), recv.data(), used.count(), used.type(), root,
            native_handle(), started.native_handle()));
        return started;
    }

    /// Start scatter().
    [[nodiscard]] request iscatter(lasting_buffer send, buffer recv, int root) const
    {
        sizes used("iscatter", rank(), size());
        if (rank() == root) used.each("send", send);
        used.one("recv", recv);
        request started;
        check(lwgrp_comm_iscatter(send.data(), recv.data(), used.count(), used.type(), root,
            native_handle(), started.native_handle()));
        return started;
    }

    /// Start allgather().
    [[nodiscard]] request iallgather(lasting_buffer send, buffer recv) const
    {
        sizes used("iallgather", rank(), size());
        used.one("send", send);
        used.each("recv", recv);
        request started;
        check(lwgrp_comm_iallgather(send.data(), recv.data(), used.count(), used.type(),
            native_handle(), started.native_handle()));
        return started;
    }

    /// Start alltoall().
    [[nodiscard]] request ialltoall(lasting_buffer send, buffer recv) const
    {
        sizes used("ialltoall", rank(), size());
        used.each("send", send);
        used.each("recv", recv);
        request started;
        check(lwgrp_comm_ialltoall(send.data(), recv.data(), used.count(), used.type(),
            native_handle(), started.native_handle()));
        return started;
    }

    /// Start gatherv().
    [[nodiscard]] request igatherv(lasting_buffer send, buffer recv, const counts &recvcounts,
        const displacements &displs, int root) const
    {
        sizes used("igatherv", rank(), size());
        used.one("send", send);
        if (rank() == root) used.vector("recv", recv, recvcounts, displs);
        request started(keep(recvcounts, displs));
        check(lwgrp_comm_igatherv_c(send.data(), used.count(), recv.data(), recvcounts.data(),
            displs.data(), used.type(), root, native_handle(), started.native_handle()));
        return started;
    }

    /// Start scatterv().
    [[nodiscard]] request iscatterv(lasting_buffer send, const counts &sendcounts,
        const displacements &displs, buffer recv, int root) const
    {
        sizes used("iscatterv", rank(), size());
        if (rank() == root) used.vector("send", send, sendcounts, displs);
        used.one("recv", recv);
        request started(keep(sendcounts, displs));
        check(lwgrp_comm_iscatterv_c(send.data(), sendcounts.data(), displs.data(), recv.data(),
            used.count(), used.type(), root, native_handle(), started.native_handle()));
        return started;
    }

    /// Start allgatherv().
    [[nodiscard]] request iallgatherv(lasting_buffer send, buffer recv, const counts &recvcounts,
        const displacements &displs) const
    {
        sizes used("iallgatherv", rank(), size());
        used.own("send", send, recvcounts);
        used.vector("recv", recv, recvcounts, displs);
        request started(keep(recvcounts, displs));
        check(lwgrp_comm_iallgatherv_c(send.data(), recv.data(), recvcounts.data(), displs.data(),
            used.type(), native_handle(), started.native_handle()));
        return started;
    }

    /// Start alltoallv().
    [[nodiscard]] request ialltoallv(lasting_buffer send, const counts &sendcounts,
        const displacements &senddispls, buffer recv, const counts &recvcounts,
        const displacements &recvdispls) const
    {
        sizes used("ialltoallv", rank(), size());
        used.vector("send", send, sendcounts, senddispls);
        used.vector("recv", recv, recvcounts, recvdispls);
        request started(keep(sendcounts, senddispls, recvcounts, recvdispls));
        check(lwgrp_comm_ialltoallv_c(send.data(), sendcounts.data(), senddispls.data(),
            recv.data(), recvcounts.data(), recvdispls.data(), used.type(), native_handle(),
            started.native_handle()));
        return started;
    }

    /// Start alltoallw().
    [[nodiscard]] request ialltoallw(lasting_buffer send, const counts &sendcounts,
        const displacements &senddispls, const datatypes &sendtypes, buffer recv,
        const counts &recvcounts, const displacements &recvdispls, const datatypes &recvtypes) const
    {
        sizes used("ialltoallw", rank(), size());
        used.typed("send", send, sendcounts, senddispls, sendtypes);
        used.typed("recv", recv, recvcounts, recvdispls, recvtypes);
        request started(keep(sendcounts, senddispls, sendtypes, recvcounts, recvdispls, recvtypes));
        check(lwgrp_comm_ialltoallw(send.data(), sendcounts.data(), senddispls.data(),
            sendtypes.data(), recv.data(), recvcounts.data(), recvdispls.data(), recvtypes.data(),
            native_handle(), started.native_handle()));
        return started;
    }
};

} // namespace lwgrp::detail
// clang-format on

#endif
