// lwgrp for C++17: the one header to include. See docs/cpp.md.
//
// Each method means what the C function lwgrp_comm_<name> means, and the C headers describe it.
// The collectives on the caller's buffers are in lwgrp/cxx/collectives.hpp.
#ifndef LWGRP_HPP
#define LWGRP_HPP

#include "lwgrp/cxx/collectives.hpp"
#include "lwgrp/cxx/message.hpp"
#include "lwgrp/cxx/parcels.hpp"
#include "lwgrp/cxx/results.hpp"

namespace lwgrp
{

/// A list of ranks. Any container of integers converts to it.
using ranks = detail::shared_array<int>;

/// A group. Copies share it, and the last one to be destroyed frees it, which is local.
class comm : public detail::collectives
{
public:
    /// The null group.
    comm() = default;

    /// A private group of all of a communicator's processes. Collective, and costly: do it once.
    explicit comm(MPI_Comm communicator)
    {
        detail::check(lwgrp_comm_create(communicator, native_handle()));
    }

    /// Another handle to a group that C code has made.
    explicit comm(const lwgrp_comm &group)
    {
        detail::check(lwgrp_comm_copy(&group, native_handle()));
    }

    /// A borrowed group of all of a communicator's processes. Local.
    [[nodiscard]] static comm build_from_mpicomm(MPI_Comm communicator)
    {
        comm made;
        detail::check(lwgrp_comm_build_from_mpicomm(communicator, made.native_handle()));
        return made;
    }

    /// Give the group, and those that are made from it afterwards, an error handler. Local.
    void set_errhandler(MPI_Errhandler errhandler)
    {
        detail::check(lwgrp_comm_set_errhandler(native_handle(), errhandler));
    }

    /// Raise an error of your own through the group's handler, and throw it if that returns.
    void call_errhandler(int code, const std::string &text) const
    {
        detail::check(lwgrp_comm_call_errhandler(native_handle(), code, text.c_str()));
    }

    // Making groups

    [[nodiscard]] comm dup() const
    {
        return make(lwgrp_comm_dup);
    }

    [[nodiscard]] comm split(int color, int key = 0) const
    {
        return make(lwgrp_comm_split, color, key);
    }

    [[nodiscard]] comm split_indexed(int color, int key = 0) const
    {
        return make(lwgrp_comm_split_indexed, color, key);
    }

    [[nodiscard]] comm split_bin(int bins, int bin) const
    {
        return make(lwgrp_comm_split_bin, bins, bin);
    }

    /// std::nullopt opts out.
    [[nodiscard]] comm split_str(const std::optional<std::string> &str, int key = 0) const
    {
        return make(lwgrp_comm_split_str, str ? detail::c_string("split_str", *str) : nullptr, key);
    }

    [[nodiscard]] comm range(int first, int last, int stride = 1, int id = 0) const
    {
        return make(lwgrp_comm_range, first, last, stride, id);
    }

    [[nodiscard]] comm incl(const ranks &listed, int id = 0) const
    {
        return make(lwgrp_comm_incl, detail::length("incl", listed.size()), listed.data(), id);
    }

    [[nodiscard]] comm dup_named(const std::string &name) const
    {
        return make(lwgrp_comm_dup_named, detail::c_string("dup_named", name));
    }

    [[nodiscard]] future<comm> idup() const
    {
        return start(lwgrp_comm_idup);
    }

    [[nodiscard]] future<comm> isplit(int color, int key = 0) const
    {
        return start(lwgrp_comm_isplit, color, key);
    }

    [[nodiscard]] future<comm> isplit_bin(int bins, int bin) const
    {
        return start(lwgrp_comm_isplit_bin, bins, bin);
    }

    /// The local group and the leaders' group. Without a place, the host's name is used.
    [[nodiscard]] std::pair<comm, comm>
    split_levels(const std::optional<std::string> &place = std::nullopt) const
    {
        std::pair<comm, comm> made;
        const char *name = place ? detail::c_string("split_levels", *place) : nullptr;
        detail::check(lwgrp_comm_split_levels(native_handle(), name, made.first.native_handle(),
                                              made.second.native_handle()));
        return made;
    }

    /// Split this local group, and `leaders`, by bin.
    [[nodiscard]] std::pair<comm, comm> split_bin_2level(const comm &leaders, int bins,
                                                         int bin) const
    {
        std::pair<comm, comm> made;
        detail::check(lwgrp_comm_split_bin_2level(native_handle(), leaders.native_handle(), bins,
                                                  bin, made.first.native_handle(),
                                                  made.second.native_handle()));
        return made;
    }

    /// How many distinct strings there are, and the number of the caller's.
    [[nodiscard]] std::pair<int, int> rank_str(const std::string &str) const
    {
        std::pair<int, int> found;
        detail::check(lwgrp_comm_rank_str(native_handle(), detail::c_string("rank_str", str),
                                          &found.first, &found.second));
        return found;
    }

    // Addresses

    void index()
    {
        detail::check(lwgrp_comm_index(native_handle()));
    }

    void connect(const ranks &listed)
    {
        detail::check(lwgrp_comm_connect(native_handle(), detail::length("connect", listed.size()),
                                         listed.data()));
    }

    [[nodiscard]] int address(int rank) const
    {
        int found = MPI_UNDEFINED;
        detail::check(lwgrp_comm_address(native_handle(), rank, &found));
        return found;
    }

    [[nodiscard]] int rank_of(int address) const
    {
        int found = MPI_UNDEFINED;
        detail::check(lwgrp_comm_rank_of(native_handle(), address, &found));
        return found;
    }

    [[nodiscard]] bool shares_memory(int rank) const
    {
        int flag = 0;
        detail::check(lwgrp_comm_shares_memory(native_handle(), rank, &flag));
        return flag != 0;
    }

    /// The caller frees the result with MPI_Comm_free.
    [[nodiscard]] MPI_Comm to_mpicomm() const
    {
        MPI_Comm made = MPI_COMM_NULL;
        detail::check(lwgrp_comm_to_mpicomm(native_handle(), &made));
        return made;
    }

    /// bcast() of a container such as std::string, which first takes the length of the root's.
    template <class T> void bcast_resize(T &values, int root) const
    {
        static_assert(detail::is_resizable<T>, "bcast_resize needs data(), size() and resize()");
        auto count = static_cast<MPI_Count>(detail::count_of(values));
        bcast({&count, 1, MPI_COUNT}, root);
        if (*this && rank() != root)
            detail::resize("bcast_resize", values, count);
        bcast(values, root);
    }

    // Collectives that return their result. A reduction of a value gives a value, and one of a
    // container gives a std::vector.

    using collectives::allgather, collectives::allgatherv, collectives::allreduce,
        collectives::alltoall, collectives::exscan, collectives::gather, collectives::gatherv,
        collectives::reduce, collectives::scan, collectives::scatter;

    template <class T, class Op = MPI_Op> [[nodiscard]] auto allreduce(const T &send, Op &&op) const
    {
        return detail::shaped_like(
            send, [&](buffer recv) { allreduce(send, recv, std::forward<Op>(op)); });
    }

    template <class T, class Op = MPI_Op> [[nodiscard]] auto scan(const T &send, Op &&op) const
    {
        return detail::shaped_like(send,
                                   [&](buffer recv) { scan(send, recv, std::forward<Op>(op)); });
    }

    /// Rank 0 gets no value.
    template <class T, class Op = MPI_Op> [[nodiscard]] auto exscan(const T &send, Op &&op) const
    {
        return detail::only_if(rank() > 0, detail::shaped_like(send, [&](buffer recv) {
                                   exscan(send, recv, std::forward<Op>(op));
                               }));
    }

    /// Only the root gets a value.
    template <class T, class Op = MPI_Op>
    [[nodiscard]] auto reduce(const T &send, Op &&op, int root) const
    {
        return detail::only_if(is_root(root), detail::shaped_like(send, [&](buffer recv) {
                                   reduce(send, recv, std::forward<Op>(op), root);
                               }));
    }

    template <class T> [[nodiscard]] auto allgather(const T &send) const
    {
        return detail::filled<T>(blocks_of(send), [&](buffer recv) { allgather(send, recv); });
    }

    /// The vector is empty except on the root.
    template <class T> [[nodiscard]] auto gather(const T &send, int root) const
    {
        return detail::filled<T>(is_root(root) ? blocks_of(send) : 0,
                                 [&](buffer recv) { gather(send, recv, root); });
    }

    /// The members' containers, of any lengths, end to end. It gathers the lengths first.
    template <class T> [[nodiscard]] auto allgatherv(const T &send) const
    {
        const detail::end_to_end blocks(allgather(detail::count_of(send)));
        return detail::filled<T>(blocks.total(), [&](buffer recv) {
            allgatherv(send, recv, blocks.lengths(), blocks.offsets());
        });
    }

    /// The same on the root only.
    template <class T> [[nodiscard]] auto gatherv(const T &send, int root) const
    {
        const detail::end_to_end blocks(gather(detail::count_of(send), root));
        return detail::filled<T>(blocks.total(), [&](buffer recv) {
            gatherv(send, recv, blocks.lengths(), blocks.offsets(), root);
        });
    }

    /// Element r of the root's container, on rank r.
    template <class T> [[nodiscard]] auto scatter(const T &send, int root) const
    {
        detail::element_of<const T> recv{};
        scatter(send, buffer(&recv, 1), root);
        return recv;
    }

    template <class T> [[nodiscard]] auto alltoall(const T &send) const
    {
        return detail::filled<T>(detail::count_of(send),
                                 [&](buffer recv) { alltoall(send, recv); });
    }

    /// `send` is a container of pairs of a rank and its data, such as a std::map of vectors.
    template <class Pairs> [[nodiscard]] auto sparse_alltoall(const Pairs &send) const
    {
        parcels<detail::element_of_pairs<Pairs>> result;
        detail::attachments attached;
        exchange(lwgrp_comm_sparse_alltoall, send, result, attached);
        return result;
    }

    template <class Pairs> [[nodiscard]] auto isparse_alltoall(const Pairs &send) const
    {
        using result = parcels<detail::element_of_pairs<Pairs>>;
        future<result> started(std::make_shared<result>());
        exchange(lwgrp_comm_isparse_alltoall, send, started.result(), started.attached_,
                 started.native_handle());
        return started;
    }

    /// A temporary would be gone before it was sent.
    template <class Pairs> void isparse_alltoall(const Pairs &&send) const = delete;

    // Messages

    void send(const const_buffer &buf, int dest, int tag = 0) const
    {
        transfer(lwgrp_comm_send, buf, dest, tag);
    }

    void ssend(const const_buffer &buf, int dest, int tag = 0) const
    {
        transfer(lwgrp_comm_ssend, buf, dest, tag);
    }

    status recv(const buffer &buf, int source = MPI_ANY_SOURCE, int tag = MPI_ANY_TAG) const
    {
        status found;
        transfer(lwgrp_comm_recv, buf, source, tag, found.native_handle());
        return found;
    }

    /// Receive one value, or a container such as std::vector that takes the message's length.
    ///
    /// For a container it probes first, so no other thread may take the same message meanwhile.
    /// mprobe().recv<T>() has no such limit.
    template <class T>
    [[nodiscard]] T recv(int source = MPI_ANY_SOURCE, int tag = MPI_ANY_TAG) const
    {
        T values{};
        if constexpr (detail::is_resizable<T>) {
            const status next = probe(source, tag);
            detail::resize_for(next, values);
            source = next.source();
            tag = next.tag();
        }
        detail::check_filled(recv(values, source, tag), values);
        return values;
    }

    [[nodiscard]] request isend(const lasting_buffer &buf, int dest, int tag = 0) const
    {
        request started(request::kind::send);
        start_transfer(started, lwgrp_comm_isend, buf, dest, tag);
        return started;
    }

    [[nodiscard]] request issend(const lasting_buffer &buf, int dest, int tag = 0) const
    {
        request started(request::kind::send);
        start_transfer(started, lwgrp_comm_issend, buf, dest, tag);
        return started;
    }

    [[nodiscard]] request irecv(const buffer &buf, int source = MPI_ANY_SOURCE,
                                int tag = MPI_ANY_TAG) const
    {
        request started(request::kind::receive);
        start_transfer(started, lwgrp_comm_irecv, buf, source, tag,
                       started.status_->native_handle());
        return started;
    }

    /// These make persistent requests, for request::start().
    [[nodiscard]] request send_init(const lasting_buffer &buf, int dest, int tag = 0) const
    {
        return init_transfer(request(request::kind::send), lwgrp_comm_send_init, buf, dest, tag);
    }

    [[nodiscard]] request ssend_init(const lasting_buffer &buf, int dest, int tag = 0) const
    {
        return init_transfer(request(request::kind::send), lwgrp_comm_ssend_init, buf, dest, tag);
    }

    [[nodiscard]] request recv_init(const buffer &buf, int source = MPI_ANY_SOURCE,
                                    int tag = MPI_ANY_TAG) const
    {
        request made(request::kind::receive);
        MPI_Status *found = made.status_->native_handle();
        return init_transfer(std::move(made), lwgrp_comm_recv_init, buf, source, tag, found);
    }

    status sendrecv(const const_buffer &sendbuf, int dest, int sendtag, const buffer &recvbuf,
                    int source = MPI_ANY_SOURCE, int recvtag = MPI_ANY_TAG) const
    {
        status found;
        detail::attachments attached;
        const int code = lwgrp_comm_sendrecv(
            attached.adjacent(sendbuf), sendbuf.count(), sendbuf.type(), dest, sendtag,
            attached.adjacent(recvbuf), recvbuf.count(), recvbuf.type(), source, recvtag,
            native_handle(), found.native_handle());
        attached.finish_after(code);
        return found;
    }

    [[nodiscard]] status probe(int source = MPI_ANY_SOURCE, int tag = MPI_ANY_TAG) const
    {
        status found;
        detail::check(lwgrp_comm_probe(source, tag, native_handle(), found.native_handle()));
        return found;
    }

    [[nodiscard]] std::optional<status> iprobe(int source = MPI_ANY_SOURCE,
                                               int tag = MPI_ANY_TAG) const
    {
        status found;
        int flag = 0;
        detail::check(
            lwgrp_comm_iprobe(source, tag, native_handle(), &flag, found.native_handle()));
        return detail::only_if(flag != 0, found);
    }

    [[nodiscard]] message mprobe(int source = MPI_ANY_SOURCE, int tag = MPI_ANY_TAG) const
    {
        message found;
        detail::check(lwgrp_comm_mprobe(source, tag, native_handle(), found.native_handle(),
                                        found.status_.native_handle()));
        return found;
    }

    /// The result is the null message if there is none.
    [[nodiscard]] message improbe(int source = MPI_ANY_SOURCE, int tag = MPI_ANY_TAG) const
    {
        message found;
        int flag = 0;
        detail::check(lwgrp_comm_improbe(source, tag, native_handle(), &flag, found.native_handle(),
                                         found.status_.native_handle()));
        return found;
    }

private:
    template <class Function, class... Arguments>
    comm make(Function function, Arguments... arguments) const
    {
        comm made;
        detail::check(function(native_handle(), arguments..., made.native_handle()));
        return made;
    }

    template <class Function, class... Arguments>
    future<comm> start(Function function, Arguments... arguments) const
    {
        future<comm> started(std::make_shared<comm>());
        detail::check(function(native_handle(), arguments..., started.result().native_handle(),
                               started.native_handle()));
        return started;
    }

    template <class Function, class Buffer, class... Outputs>
    void transfer(Function function, const Buffer &buf, int rank, int tag, Outputs... outputs) const
    {
        detail::attachments attached;
        attached.finish_after(function(attached.adjacent(buf), buf.count(), buf.type(), rank, tag,
                                       native_handle(), outputs...));
    }

    template <class Function, class Buffer, class... Outputs>
    void start_transfer(request &started, Function function, const Buffer &buf, int rank, int tag,
                        Outputs... outputs) const
    {
        detail::check(function(started.attached_.adjacent(buf), buf.count(), buf.type(), rank, tag,
                               native_handle(), outputs..., started.native_handle()));
    }

    template <class Function, class Buffer, class... Outputs>
    request init_transfer(request made, Function function, const Buffer &buf, int rank, int tag,
                          Outputs... outputs) const
    {
        start_transfer(made, function, buf, rank, tag, outputs...);
        made.finished_ = true;
        return made;
    }

    template <class Function, class Pairs, class T, class... Request>
    void exchange(Function function, const Pairs &send, parcels<T> &result,
                  detail::attachments &attached, Request... started) const
    {
        static_assert(
            !std::is_base_of_v<detail::any_buffer, T>,
            "sparse_alltoall takes values, containers or views, whose type it can deduce");
        for (const auto &[rank, values] : send) {
            const const_buffer data(values);
            result.sent_.push_back({detail::narrowed<int>(rank), data.count(),
                                    const_cast<void *>(attached.adjacent(data))});
        }
        detail::check(function(detail::length("sparse_alltoall", result.sent_.size()),
                               result.sent_.data(), datatype<T>(), &result.n_received_,
                               &result.received_, native_handle(), started...));
    }

    [[nodiscard]] bool is_root(int root) const
    {
        return *this && rank() == root;
    }

    template <class T> [[nodiscard]] std::size_t blocks_of(const T &send) const
    {
        return detail::count_of(send) * static_cast<std::size_t>(size());
    }
};

/// Force algorithms or move thresholds, as lwgrp_tune() does.
inline void tune(const std::string &settings)
{
    detail::check(lwgrp_tune(detail::c_string("tune", settings)));
}

/// One of the calling process's totals, as lwgrp_counter() gives it.
inline MPI_Count counter(const std::string &name)
{
    MPI_Count value = 0;
    detail::check(lwgrp_counter(detail::c_string("counter", name), &value));
    return value;
}

} // namespace lwgrp

#endif
