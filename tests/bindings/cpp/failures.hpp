// What a program can do after an exception.
#ifndef LWGRP_TESTS_CPP_FAILURES_HPP
#define LWGRP_TESTS_CPP_FAILURES_HPP

#include "check.hpp"

#include <chrono>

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
