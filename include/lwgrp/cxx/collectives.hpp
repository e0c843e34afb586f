// The collectives of lwgrp::comm that work on the caller's buffers.
//
// bindings/generator writes this file. Do not edit it.
#ifndef LWGRP_CXX_COLLECTIVES_HPP
#define LWGRP_CXX_COLLECTIVES_HPP

#include "handle.hpp"
#include "operation.hpp"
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
    [[gnu::always_inline]]
    void bcast(const buffer &buf, int root) const
    {
        sizes used("bcast", rank(), size());
        used.one("buf", buf);
        attachments attached;
        attached.finish_after(lwgrp_comm_bcast(attached.adjacent(buf), used.count(), used.type(),
            root, native_handle()));
    }

    /// Fold all members' vectors into the root's recv.
    [[gnu::always_inline]]
    void reduce(const const_buffer &send, const buffer &recv, MPI_Op op, int root) const
    {
        const bool at_root = rank() == root;
        sizes used("reduce", rank(), size());
        used.one("send", send);
        if (at_root) used.one("recv", recv);
        attachments attached;
        attached.finish_after(lwgrp_comm_reduce(attached.adjacent(send), at_root
            ? attached.adjacent(recv) : recv.data(), used.count(), used.type(), op, root,
            native_handle()));
    }

    /// The same with a function of two elements as the operation.
    template <class Send = const_buffer, class Recv = buffer, class Op, if_function<Op> = 0>
    void reduce(Send &&send, Recv &&recv, Op &&op, int root) const
    {
        operation how = operation::on<Send, Recv>("reduce", std::forward<Op>(op));
        reduce(how.typed<const_buffer>(std::forward<Send>(send)),
            how.typed<buffer>(std::forward<Recv>(recv)), how.op(), root);
    }

    /// Fold all members' vectors into every member's recv.
    [[gnu::always_inline]]
    void allreduce(const const_buffer &send, const buffer &recv, MPI_Op op) const
    {
        sizes used("allreduce", rank(), size());
        used.one("send", send);
        used.one("recv", recv);
        attachments attached;
        attached.finish_after(lwgrp_comm_allreduce(attached.adjacent(send), attached.adjacent(recv),
            used.count(), used.type(), op, native_handle()));
    }

    /// The same with a function of two elements as the operation.
    template <class Send = const_buffer, class Recv = buffer, class Op, if_function<Op> = 0>
    void allreduce(Send &&send, Recv &&recv, Op &&op) const
    {
        operation how = operation::on<Send, Recv>("allreduce", std::forward<Op>(op));
        allreduce(how.typed<const_buffer>(std::forward<Send>(send)),
            how.typed<buffer>(std::forward<Recv>(recv)), how.op());
    }

    /// Give rank r the fold of the vectors of ranks 0 to r.
    [[gnu::always_inline]]
    void scan(const const_buffer &send, const buffer &recv, MPI_Op op) const
    {
        sizes used("scan", rank(), size());
        used.one("send", send);
        used.one("recv", recv);
        attachments attached;
        attached.finish_after(lwgrp_comm_scan(attached.adjacent(send), attached.adjacent(recv),
            used.count(), used.type(), op, native_handle()));
    }

    /// The same with a function of two elements as the operation.
    template <class Send = const_buffer, class Recv = buffer, class Op, if_function<Op> = 0>
    void scan(Send &&send, Recv &&recv, Op &&op) const
    {
        operation how = operation::on<Send, Recv>("scan", std::forward<Op>(op));
        scan(how.typed<const_buffer>(std::forward<Send>(send)),
            how.typed<buffer>(std::forward<Recv>(recv)), how.op());
    }

    /// Give rank r the fold of the vectors of ranks 0 to r - 1.
    [[gnu::always_inline]]
    void exscan(const const_buffer &send, const buffer &recv, MPI_Op op) const
    {
        sizes used("exscan", rank(), size());
        used.one("send", send);
        used.one("recv", recv);
        attachments attached;
        attached.finish_after(lwgrp_comm_exscan(attached.adjacent(send), attached.adjacent(recv),
            used.count(), used.type(), op, native_handle()));
    }

    /// The same with a function of two elements as the operation.
    template <class Send = const_buffer, class Recv = buffer, class Op, if_function<Op> = 0>
    void exscan(Send &&send, Recv &&recv, Op &&op) const
    {
        operation how = operation::on<Send, Recv>("exscan", std::forward<Op>(op));
        exscan(how.typed<const_buffer>(std::forward<Send>(send)),
            how.typed<buffer>(std::forward<Recv>(recv)), how.op());
    }

    /// Run an exclusive scan in each direction at once.
    [[gnu::always_inline]]
    void double_exscan(const const_buffer &sendleft, const buffer &recvright,
        const const_buffer &sendright, const buffer &recvleft, MPI_Op op) const
    {
        sizes used("double_exscan", rank(), size());
        used.one("sendleft", sendleft);
        used.one("recvright", recvright);
        used.one("sendright", sendright);
        used.one("recvleft", recvleft);
        attachments attached;
        attached.finish_after(lwgrp_comm_double_exscan(attached.adjacent(sendleft),
            attached.adjacent(recvright), attached.adjacent(sendright), attached.adjacent(recvleft),
            used.count(), used.type(), op, native_handle()));
    }

    /// The same with a function of two elements as the operation.
    template <class Sendleft = const_buffer, class Recvright = buffer,
        class Sendright = const_buffer, class Recvleft = buffer, class Op, if_function<Op> = 0>
    void double_exscan(Sendleft &&sendleft, Recvright &&recvright, Sendright &&sendright,
        Recvleft &&recvleft, Op &&op) const
    {
        operation how = operation::on<Sendleft, Recvright, Sendright, Recvleft>("double_exscan",
            std::forward<Op>(op));
        double_exscan(how.typed<const_buffer>(std::forward<Sendleft>(sendleft)),
            how.typed<buffer>(std::forward<Recvright>(recvright)),
            how.typed<const_buffer>(std::forward<Sendright>(sendright)),
            how.typed<buffer>(std::forward<Recvleft>(recvleft)), how.op());
    }

    /// Fold vectors of P blocks of count elements, and give rank r block r of the result.
    [[gnu::always_inline]]
    void reduce_scatter_block(const const_buffer &send, const buffer &recv, MPI_Op op) const
    {
        sizes used("reduce_scatter_block", rank(), size());
        used.each("send", send);
        send.is_in_place() ? used.each("recv", recv) : used.one("recv", recv);
        attachments attached;
        attached.finish_after(lwgrp_comm_reduce_scatter_block(attached.adjacent(send),
            attached.adjacent(recv), used.count(), used.type(), op, native_handle()));
    }

    /// The same with a function of two elements as the operation.
    template <class Send = const_buffer, class Recv = buffer, class Op, if_function<Op> = 0>
    void reduce_scatter_block(Send &&send, Recv &&recv, Op &&op) const
    {
        operation how = operation::on<Send, Recv>("reduce_scatter_block", std::forward<Op>(op));
        reduce_scatter_block(how.typed<const_buffer>(std::forward<Send>(send)),
            how.typed<buffer>(std::forward<Recv>(recv)), how.op());
    }

    /// reduce_scatter_block() with recvcounts[r] elements in block r.
    void reduce_scatter(const const_buffer &send, const buffer &recv, const counts &recvcounts,
        MPI_Op op) const
    {
        sizes used("reduce_scatter", rank(), size());
        used.total("send", send, recvcounts);
        send.is_in_place() ? used.total("recv", recv, recvcounts) : used.own("recv", recv,
            recvcounts);
        attachments attached;
        attached.finish_after(lwgrp_comm_reduce_scatter_c(attached.adjacent(send),
            attached.adjacent(recv), recvcounts.data(), used.type(), op, native_handle()));
    }

    /// The same with a function of two elements as the operation.
    template <class Send = const_buffer, class Recv = buffer, class Op, if_function<Op> = 0>
    void reduce_scatter(Send &&send, Recv &&recv, const counts &recvcounts, Op &&op) const
    {
        operation how = operation::on<Send, Recv>("reduce_scatter", std::forward<Op>(op));
        reduce_scatter(how.typed<const_buffer>(std::forward<Send>(send)),
            how.typed<buffer>(std::forward<Recv>(recv)), recvcounts, how.op());
    }

    /// Collect count elements from each member into the root's recv, in rank order.
    [[gnu::always_inline]]
    void gather(const const_buffer &send, const buffer &recv, int root) const
    {
        const bool at_root = rank() == root;
        sizes used("gather", rank(), size());
        used.one("send", send);
        if (at_root) used.each("recv", recv);
        attachments attached;
        attached.finish_after(lwgrp_comm_gather(attached.adjacent(send), at_root
            ? attached.adjacent(recv) : recv.data(), used.count(), used.type(), root,
            native_handle()));
    }

    /// Give rank r block r, of count elements, of the root's send.
    [[gnu::always_inline]]
    void scatter(const const_buffer &send, const buffer &recv, int root) const
    {
        const bool at_root = rank() == root;
        sizes used("scatter", rank(), size());
        if (at_root) used.each("send", send);
        used.one("recv", recv);
        attachments attached;
        attached.finish_after(lwgrp_comm_scatter(at_root ? attached.adjacent(send) : send.data(),
            attached.adjacent(recv), used.count(), used.type(), root, native_handle()));
    }

    /// Collect count elements from each member into every member's recv, in rank order.
    [[gnu::always_inline]]
    void allgather(const const_buffer &send, const buffer &recv) const
    {
        sizes used("allgather", rank(), size());
        used.one("send", send);
        used.each("recv", recv);
        attachments attached;
        attached.finish_after(lwgrp_comm_allgather(attached.adjacent(send), attached.adjacent(recv),
            used.count(), used.type(), native_handle()));
    }

    /// Give rank r block r, of count elements, of every member's send.
    [[gnu::always_inline]]
    void alltoall(const const_buffer &send, const buffer &recv) const
    {
        sizes used("alltoall", rank(), size());
        used.each("send", send);
        used.each("recv", recv);
        attachments attached;
        attached.finish_after(lwgrp_comm_alltoall(attached.adjacent(send), attached.adjacent(recv),
            used.count(), used.type(), native_handle()));
    }

    /// gather() with recvcounts[r] elements from rank r, placed displs[r] extents into recv.
    void gatherv(const const_buffer &send, const buffer &recv, const counts &recvcounts,
        const displacements &displs, int root) const
    {
        const bool at_root = rank() == root;
        sizes used("gatherv", rank(), size());
        used.one("send", send);
        if (at_root) used.vector("recv", recv, recvcounts, displs);
        attachments attached;
        attached.finish_after(lwgrp_comm_gatherv_c(attached.adjacent(send), used.count(), at_root
            ? attached.adjacent(recv) : recv.data(), recvcounts.data(), displs.data(), used.type(),
            root, native_handle()));
    }

    /// scatter() with sendcounts[r] elements for rank r, taken displs[r] extents into send.
    void scatterv(const const_buffer &send, const counts &sendcounts, const displacements &displs,
        const buffer &recv, int root) const
    {
        const bool at_root = rank() == root;
        sizes used("scatterv", rank(), size());
        if (at_root) used.vector("send", send, sendcounts, displs);
        used.one("recv", recv);
        attachments attached;
        attached.finish_after(lwgrp_comm_scatterv_c(at_root ? attached.adjacent(send) : send.data(),
            sendcounts.data(), displs.data(), attached.adjacent(recv), used.count(), used.type(),
            root, native_handle()));
    }

    /// allgather() with counts[r] elements from rank r, placed displs[r] extents into recv.
    void allgatherv(const const_buffer &send, const buffer &recv, const counts &recvcounts,
        const displacements &displs) const
    {
        sizes used("allgatherv", rank(), size());
        used.own("send", send, recvcounts);
        used.vector("recv", recv, recvcounts, displs);
        attachments attached;
        attached.finish_after(lwgrp_comm_allgatherv_c(attached.adjacent(send),
            attached.adjacent(recv), recvcounts.data(), displs.data(), used.type(),
            native_handle()));
    }

    /// alltoall() with a count and a displacement, in extents, for each block.
    void alltoallv(const const_buffer &send, const counts &sendcounts,
        const displacements &senddispls, const buffer &recv, const counts &recvcounts,
        const displacements &recvdispls) const
    {
        sizes used("alltoallv", rank(), size());
        used.vector("send", send, sendcounts, senddispls);
        used.vector("recv", recv, recvcounts, recvdispls);
        attachments attached;
        attached.finish_after(lwgrp_comm_alltoallv_c(attached.adjacent(send), sendcounts.data(),
            senddispls.data(), attached.adjacent(recv), recvcounts.data(), recvdispls.data(),
            used.type(), native_handle()));
    }

    /// alltoallv() with a datatype for each block, and displacements in bytes.
    void alltoallw(const const_buffer &send, const counts &sendcounts,
        const displacements &senddispls, const datatypes &sendtypes, const buffer &recv,
        const counts &recvcounts, const displacements &recvdispls, const datatypes &recvtypes) const
    {
        sizes used("alltoallw", rank(), size());
        used.typed("send", send, sendcounts, senddispls, sendtypes);
        used.typed("recv", recv, recvcounts, recvdispls, recvtypes);
        attachments attached;
        attached.finish_after(lwgrp_comm_alltoallw(attached.adjacent(send), sendcounts.data(),
            senddispls.data(), sendtypes.data(), attached.adjacent(recv), recvcounts.data(),
            recvdispls.data(), recvtypes.data(), native_handle()));
    }

    /// Start barrier().
    [[nodiscard]] request ibarrier() const
    {
        request started;
        check(lwgrp_comm_ibarrier(native_handle(), started.native_handle()));
        return started;
    }

    /// Start bcast().
    [[nodiscard]] request ibcast(const buffer &buf, int root) const
    {
        sizes used("ibcast", rank(), size());
        used.one("buf", buf);
        request started;
        check(lwgrp_comm_ibcast(started.attached_.adjacent(buf), used.count(), used.type(), root,
            native_handle(), started.native_handle()));
        return started;
    }

    /// Start reduce().
    [[nodiscard]] request ireduce(const lasting_buffer &send, const buffer &recv, MPI_Op op,
        int root) const
    {
        const bool at_root = rank() == root;
        sizes used("ireduce", rank(), size());
        used.one("send", send);
        if (at_root) used.one("recv", recv);
        request started;
        check(lwgrp_comm_ireduce(started.attached_.adjacent(send), at_root
            ? started.attached_.adjacent(recv) : recv.data(), used.count(), used.type(), op, root,
            native_handle(), started.native_handle()));
        return started;
    }

    /// The same with a function of two elements as the operation.
    template <class Send = lasting_buffer, class Recv = buffer, class Op, if_function<Op> = 0>
    [[nodiscard]] request ireduce(Send &&send, Recv &&recv, Op &&op, int root) const
    {
        operation how = operation::on<Send, Recv>("ireduce", std::forward<Op>(op));
        request started = ireduce(how.typed<lasting_buffer>(std::forward<Send>(send)),
            how.typed<buffer>(std::forward<Recv>(recv)), how.op(), root);
        how.attach_to(started.attached_);
        return started;
    }

    /// Start allreduce().
    [[nodiscard]] request iallreduce(const lasting_buffer &send, const buffer &recv,
        MPI_Op op) const
    {
        sizes used("iallreduce", rank(), size());
        used.one("send", send);
        used.one("recv", recv);
        request started;
        check(lwgrp_comm_iallreduce(started.attached_.adjacent(send),
            started.attached_.adjacent(recv), used.count(), used.type(), op, native_handle(),
            started.native_handle()));
        return started;
    }

    /// The same with a function of two elements as the operation.
    template <class Send = lasting_buffer, class Recv = buffer, class Op, if_function<Op> = 0>
    [[nodiscard]] request iallreduce(Send &&send, Recv &&recv, Op &&op) const
    {
        operation how = operation::on<Send, Recv>("iallreduce", std::forward<Op>(op));
        request started = iallreduce(how.typed<lasting_buffer>(std::forward<Send>(send)),
            how.typed<buffer>(std::forward<Recv>(recv)), how.op());
        how.attach_to(started.attached_);
        return started;
    }

    /// Start scan().
    [[nodiscard]] request iscan(const lasting_buffer &send, const buffer &recv, MPI_Op op) const
    {
        sizes used("iscan", rank(), size());
        used.one("send", send);
        used.one("recv", recv);
        request started;
        check(lwgrp_comm_iscan(started.attached_.adjacent(send), started.attached_.adjacent(recv),
            used.count(), used.type(), op, native_handle(), started.native_handle()));
        return started;
    }

    /// The same with a function of two elements as the operation.
    template <class Send = lasting_buffer, class Recv = buffer, class Op, if_function<Op> = 0>
    [[nodiscard]] request iscan(Send &&send, Recv &&recv, Op &&op) const
    {
        operation how = operation::on<Send, Recv>("iscan", std::forward<Op>(op));
        request started = iscan(how.typed<lasting_buffer>(std::forward<Send>(send)),
            how.typed<buffer>(std::forward<Recv>(recv)), how.op());
        how.attach_to(started.attached_);
        return started;
    }

    /// Start exscan().
    [[nodiscard]] request iexscan(const lasting_buffer &send, const buffer &recv, MPI_Op op) const
    {
        sizes used("iexscan", rank(), size());
        used.one("send", send);
        used.one("recv", recv);
        request started;
        check(lwgrp_comm_iexscan(started.attached_.adjacent(send), started.attached_.adjacent(recv),
            used.count(), used.type(), op, native_handle(), started.native_handle()));
        return started;
    }

    /// The same with a function of two elements as the operation.
    template <class Send = lasting_buffer, class Recv = buffer, class Op, if_function<Op> = 0>
    [[nodiscard]] request iexscan(Send &&send, Recv &&recv, Op &&op) const
    {
        operation how = operation::on<Send, Recv>("iexscan", std::forward<Op>(op));
        request started = iexscan(how.typed<lasting_buffer>(std::forward<Send>(send)),
            how.typed<buffer>(std::forward<Recv>(recv)), how.op());
        how.attach_to(started.attached_);
        return started;
    }

    /// Start double_exscan().
    [[nodiscard]] request idouble_exscan(const lasting_buffer &sendleft, const buffer &recvright,
        const lasting_buffer &sendright, const buffer &recvleft, MPI_Op op) const
    {
        sizes used("idouble_exscan", rank(), size());
        used.one("sendleft", sendleft);
        used.one("recvright", recvright);
        used.one("sendright", sendright);
        used.one("recvleft", recvleft);
        request started;
        check(lwgrp_comm_idouble_exscan(started.attached_.adjacent(sendleft),
            started.attached_.adjacent(recvright), started.attached_.adjacent(sendright),
            started.attached_.adjacent(recvleft), used.count(), used.type(), op, native_handle(),
            started.native_handle()));
        return started;
    }

    /// The same with a function of two elements as the operation.
    template <class Sendleft = lasting_buffer, class Recvright = buffer,
        class Sendright = lasting_buffer, class Recvleft = buffer, class Op, if_function<Op> = 0>
    [[nodiscard]] request idouble_exscan(Sendleft &&sendleft, Recvright &&recvright,
        Sendright &&sendright, Recvleft &&recvleft, Op &&op) const
    {
        operation how = operation::on<Sendleft, Recvright, Sendright, Recvleft>("idouble_exscan",
            std::forward<Op>(op));
        request started = idouble_exscan(how.typed<lasting_buffer>(std::forward<Sendleft>(sendleft)),
            how.typed<buffer>(std::forward<Recvright>(recvright)),
            how.typed<lasting_buffer>(std::forward<Sendright>(sendright)),
            how.typed<buffer>(std::forward<Recvleft>(recvleft)), how.op());
        how.attach_to(started.attached_);
        return started;
    }

    /// Start reduce_scatter_block().
    [[nodiscard]] request ireduce_scatter_block(const lasting_buffer &send, const buffer &recv,
        MPI_Op op) const
    {
        sizes used("ireduce_scatter_block", rank(), size());
        used.each("send", send);
        send.is_in_place() ? used.each("recv", recv) : used.one("recv", recv);
        request started;
        check(lwgrp_comm_ireduce_scatter_block(started.attached_.adjacent(send),
            started.attached_.adjacent(recv), used.count(), used.type(), op, native_handle(),
            started.native_handle()));
        return started;
    }

    /// The same with a function of two elements as the operation.
    template <class Send = lasting_buffer, class Recv = buffer, class Op, if_function<Op> = 0>
    [[nodiscard]] request ireduce_scatter_block(Send &&send, Recv &&recv, Op &&op) const
    {
        operation how = operation::on<Send, Recv>("ireduce_scatter_block", std::forward<Op>(op));
        request started = ireduce_scatter_block(how.typed<lasting_buffer>(std::forward<Send>(send)),
            how.typed<buffer>(std::forward<Recv>(recv)), how.op());
        how.attach_to(started.attached_);
        return started;
    }

    /// Start reduce_scatter().
    [[nodiscard]] request ireduce_scatter(const lasting_buffer &send, const buffer &recv,
        const counts &recvcounts, MPI_Op op) const
    {
        sizes used("ireduce_scatter", rank(), size());
        used.total("send", send, recvcounts);
        send.is_in_place() ? used.total("recv", recv, recvcounts) : used.own("recv", recv,
            recvcounts);
        request started(keep(recvcounts));
        check(lwgrp_comm_ireduce_scatter_c(started.attached_.adjacent(send),
            started.attached_.adjacent(recv), recvcounts.data(), used.type(), op, native_handle(),
            started.native_handle()));
        return started;
    }

    /// The same with a function of two elements as the operation.
    template <class Send = lasting_buffer, class Recv = buffer, class Op, if_function<Op> = 0>
    [[nodiscard]] request ireduce_scatter(Send &&send, Recv &&recv, const counts &recvcounts,
        Op &&op) const
    {
        operation how = operation::on<Send, Recv>("ireduce_scatter", std::forward<Op>(op));
        request started = ireduce_scatter(how.typed<lasting_buffer>(std::forward<Send>(send)),
            how.typed<buffer>(std::forward<Recv>(recv)), recvcounts, how.op());
        how.attach_to(started.attached_);
        return started;
    }

    /// Start gather().
    [[nodiscard]] request igather(const lasting_buffer &send, const buffer &recv, int root) const
    {
        const bool at_root = rank() == root;
        sizes used("igather", rank(), size());
        used.one("send", send);
        if (at_root) used.each("recv", recv);
        request started;
        check(lwgrp_comm_igather(started.attached_.adjacent(send), at_root
            ? started.attached_.adjacent(recv) : recv.data(), used.count(), used.type(), root,
            native_handle(), started.native_handle()));
        return started;
    }

    /// Start scatter().
    [[nodiscard]] request iscatter(const lasting_buffer &send, const buffer &recv, int root) const
    {
        const bool at_root = rank() == root;
        sizes used("iscatter", rank(), size());
        if (at_root) used.each("send", send);
        used.one("recv", recv);
        request started;
        check(lwgrp_comm_iscatter(at_root ? started.attached_.adjacent(send) : send.data(),
            started.attached_.adjacent(recv), used.count(), used.type(), root, native_handle(),
            started.native_handle()));
        return started;
    }

    /// Start allgather().
    [[nodiscard]] request iallgather(const lasting_buffer &send, const buffer &recv) const
    {
        sizes used("iallgather", rank(), size());
        used.one("send", send);
        used.each("recv", recv);
        request started;
        check(lwgrp_comm_iallgather(started.attached_.adjacent(send),
            started.attached_.adjacent(recv), used.count(), used.type(), native_handle(),
            started.native_handle()));
        return started;
    }

    /// Start alltoall().
    [[nodiscard]] request ialltoall(const lasting_buffer &send, const buffer &recv) const
    {
        sizes used("ialltoall", rank(), size());
        used.each("send", send);
        used.each("recv", recv);
        request started;
        check(lwgrp_comm_ialltoall(started.attached_.adjacent(send),
            started.attached_.adjacent(recv), used.count(), used.type(), native_handle(),
            started.native_handle()));
        return started;
    }

    /// Start gatherv().
    [[nodiscard]] request igatherv(const lasting_buffer &send, const buffer &recv,
        const counts &recvcounts, const displacements &displs, int root) const
    {
        const bool at_root = rank() == root;
        sizes used("igatherv", rank(), size());
        used.one("send", send);
        if (at_root) used.vector("recv", recv, recvcounts, displs);
        request started(keep(recvcounts, displs));
        check(lwgrp_comm_igatherv_c(started.attached_.adjacent(send), used.count(), at_root
            ? started.attached_.adjacent(recv) : recv.data(), recvcounts.data(), displs.data(),
            used.type(), root, native_handle(), started.native_handle()));
        return started;
    }

    /// Start scatterv().
    [[nodiscard]] request iscatterv(const lasting_buffer &send, const counts &sendcounts,
        const displacements &displs, const buffer &recv, int root) const
    {
        const bool at_root = rank() == root;
        sizes used("iscatterv", rank(), size());
        if (at_root) used.vector("send", send, sendcounts, displs);
        used.one("recv", recv);
        request started(keep(sendcounts, displs));
        check(lwgrp_comm_iscatterv_c(at_root ? started.attached_.adjacent(send) : send.data(),
            sendcounts.data(), displs.data(), started.attached_.adjacent(recv), used.count(),
            used.type(), root, native_handle(), started.native_handle()));
        return started;
    }

    /// Start allgatherv().
    [[nodiscard]] request iallgatherv(const lasting_buffer &send, const buffer &recv,
        const counts &recvcounts, const displacements &displs) const
    {
        sizes used("iallgatherv", rank(), size());
        used.own("send", send, recvcounts);
        used.vector("recv", recv, recvcounts, displs);
        request started(keep(recvcounts, displs));
        check(lwgrp_comm_iallgatherv_c(started.attached_.adjacent(send),
            started.attached_.adjacent(recv), recvcounts.data(), displs.data(), used.type(),
            native_handle(), started.native_handle()));
        return started;
    }

    /// Start alltoallv().
    [[nodiscard]] request ialltoallv(const lasting_buffer &send, const counts &sendcounts,
        const displacements &senddispls, const buffer &recv, const counts &recvcounts,
        const displacements &recvdispls) const
    {
        sizes used("ialltoallv", rank(), size());
        used.vector("send", send, sendcounts, senddispls);
        used.vector("recv", recv, recvcounts, recvdispls);
        request started(keep(sendcounts, senddispls, recvcounts, recvdispls));
        check(lwgrp_comm_ialltoallv_c(started.attached_.adjacent(send), sendcounts.data(),
            senddispls.data(), started.attached_.adjacent(recv), recvcounts.data(),
            recvdispls.data(), used.type(), native_handle(), started.native_handle()));
        return started;
    }

    /// Start alltoallw().
    [[nodiscard]] request ialltoallw(const lasting_buffer &send, const counts &sendcounts,
        const displacements &senddispls, const datatypes &sendtypes, const buffer &recv,
        const counts &recvcounts, const displacements &recvdispls, const datatypes &recvtypes) const
    {
        sizes used("ialltoallw", rank(), size());
        used.typed("send", send, sendcounts, senddispls, sendtypes);
        used.typed("recv", recv, recvcounts, recvdispls, recvtypes);
        request started(keep(sendcounts, senddispls, sendtypes, recvcounts, recvdispls, recvtypes));
        check(lwgrp_comm_ialltoallw(started.attached_.adjacent(send), sendcounts.data(),
            senddispls.data(), sendtypes.data(), started.attached_.adjacent(recv),
            recvcounts.data(), recvdispls.data(), recvtypes.data(), native_handle(),
            started.native_handle()));
        return started;
    }
};

} // namespace lwgrp::detail
// clang-format on

#endif
