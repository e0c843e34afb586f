// What a program can do after an exception. Include this before lwgrp.hpp.
#ifndef LWGRP_TESTS_CPP_FAILURES_HPP
#define LWGRP_TESTS_CPP_FAILURES_HPP

#include <lwgrp.h>

enum class done_before_failing { both, neither, send, receive };
inline done_before_failing next_sendrecv = done_before_failing::both;

/// Lacks memory at the chosen point, and leaves the status as docs/errors.md says.
inline int failing_sendrecv(const void *out, MPI_Count out_count, MPI_Datatype out_type, int dest,
                            int out_tag, void *in, MPI_Count in_count, MPI_Datatype in_type,
                            int source, int in_tag, const lwgrp_comm *comm, MPI_Status *status)
{
    if (next_sendrecv == done_before_failing::both)
        return lwgrp_comm_sendrecv(out, out_count, out_type, dest, out_tag, in, in_count, in_type,
                                   source, in_tag, comm, status);
    if (next_sendrecv == done_before_failing::send) {
        lwgrp_comm_send(out, out_count, out_type, dest, out_tag, comm);
        MPI_Status_set_cancelled(status, 1);
    } else if (next_sendrecv == done_before_failing::receive) {
        lwgrp_comm_recv(in, in_count, in_type, source, in_tag, comm, status);
    }
    next_sendrecv = done_before_failing::both;
    return MPI_ERR_NO_MEM;
}

#define lwgrp_comm_sendrecv failing_sendrecv

#include "check.hpp"

#include <chrono>

inline void a_failed_sendrecv_says_what_to_repeat(const lwgrp::comm &world)
{
    const auto fails_after = [&](done_before_failing done, bool sent, bool received) {
        int got = -1;
        next_sendrecv = done;
        try {
            world.sendrecv(1, me, 0, got, me, 9);
        } catch (const lwgrp::sendrecv_error &error) {
            return error.code() == MPI_ERR_NO_MEM && error.sent() == sent &&
                   error.received() == received && (!received || error.status().tag() == 9);
        }
        return false;
    };
    CHECK(fails_after(done_before_failing::neither, false, false));
    CHECK(fails_after(done_before_failing::send, true, false) && world.recv<int>(me, 0) == 1);
    world.send(2, me, 9);
    CHECK(fails_after(done_before_failing::receive, false, true));
}

/// Throw while the requests that `start` returns are pending, and say whether catch was reached.
template <class Start> bool survives_exception(Start start)
{
    try {
        const auto pending = start();
        throw std::range_error("the program's own");
    } catch (const std::range_error &) {
        return true;
    }
}

inline void an_exception_on_all_members_keeps_the_group(const lwgrp::comm &world)
{
    int sum = 0;
    lwgrp::set_unwinding_timeout(std::chrono::hours(1));
    CHECK(survives_exception([&] { return world.iallreduce(P, sum, MPI_SUM); }));
    CHECK(sum == P * P && world.allreduce(1, MPI_SUM) == P);
}

inline void a_destructor_may_communicate_while_unwinding(const lwgrp::comm &world)
{
    int sum = 0;
    const auto add_up = [&](int *result) { (void)world.iallreduce(P, *result, MPI_SUM); };
    lwgrp::set_unwinding_timeout(std::chrono::seconds(0));
    CHECK(survives_exception([&] { return std::unique_ptr<int, decltype(add_up)>(&sum, add_up); }));
    CHECK(sum == P * P);
}

inline void an_exception_on_one_member_reaches_its_catch(const lwgrp::comm &world)
{
    if (P == 1)
        return;
    lwgrp::comm group(MPI_COMM_WORLD);
    int value = me, sum = -1, never = -1;
    lwgrp::set_unwinding_timeout(std::chrono::milliseconds(10));
    if (me == 0) {
        CHECK(survives_exception([&] {
            return std::array<lwgrp::request, 5>{group.ibcast(value, 1),
                                                 group.iallreduce(me, sum, MPI_SUM), group.idup(),
                                                 group.irecv(never, 1), group.issend(me, 1)};
        }));
        CHECK_ERROR(MPI_ERR_OTHER, "", group.barrier());
        value = sum = -2;
    }
    world.barrier();
    // What comes late must not reach the buffers.
    if (me == 1)
        CHECK(survives_exception([&] {
            return std::array{group.ibcast(value, 1), group.isend(me, 0)};
        }));
    world.barrier();
    lwgrp::progress();
    CHECK(me > 0 || (value == -2 && sum == -2 && never == -1));

    lwgrp::request given_up = world.irecv(never, me, 3);
    given_up.abandon();
    world.send(1, me, 3);
    CHECK(!given_up && world.recv<int>(me, 3) == 1 && never == -1);

    // The last handle of a group goes with the exception too, while the others hold theirs.
    if (me == 0)
        CHECK(survives_exception([&] { return std::move(group); }));
    world.barrier();
}

#endif
