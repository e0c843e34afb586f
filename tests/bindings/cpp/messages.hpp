// Matched probes, requests that are queried or freed, and a group's own error handler.
#ifndef LWGRP_TESTS_CPP_MESSAGES_HPP
#define LWGRP_TESTS_CPP_MESSAGES_HPP

#include "views.hpp"

static_assert(!std::is_copy_constructible_v<lwgrp::message> &&
              std::is_nothrow_move_constructible_v<lwgrp::message>);

inline void a_matched_message_is_kept_for_its_receive(const lwgrp::comm &world)
{
    lwgrp::comm group = world.dup();
    CHECK(!group.improbe());
    group.barrier();
    for (int i = 0; i < 3; i++)
        group.send(ints{me, i}, right, 7);
    group.send(std::string("seven b"), right, 8);
    lwgrp::message first = group.mprobe(), second, text = group.mprobe(left, 8);
    while (!second)
        second = group.improbe(left, 7);
    CHECK(first.status().source() == left && second.status().count<int>() == 2);
    CHECK(group.recv<ints>(left, 7) == ints{left, 2});
    group.free();

    ints room = copies(4, -1);
    CHECK(second.irecv(subscripted(room.data(), 2, 2)).wait().tag() == 7 && !second);
    CHECK(room == ints{left, -1, 1, -1});
    CHECK_ERROR(MPI_ERR_COUNT, "count is -1", first.recv({room.data(), -1}));
    CHECK(first.recv(room).count<int>() == 2 && room == ints{left, 0, 1, -1});
    CHECK_ERROR(MPI_ERR_REQUEST, "LWGRP_MESSAGE_NULL", first.recv<ints>());
    CHECK_ERROR(MPI_ERR_TYPE, "7 bytes", text.recv<ints>());
    CHECK(text.recv<std::string>() == "seven b");
    CHECK(world.mprobe(MPI_PROC_NULL).recv(room).source() == MPI_PROC_NULL);
}

inline void a_message_that_is_dropped_is_discarded(const lwgrp::comm &world)
{
    const ints values = series(100000);
    lwgrp::request sending = world.issend(values, right, 1);
    CHECK(world.mprobe(left, 1).status().count<int>() == 100000);
    sending.wait();
    CHECK(!world.iprobe(left, 1));
}

inline void done_and_test_any_do_not_wait(const lwgrp::comm &world)
{
    ints room = copies(3, -1);
    std::array requests = {lwgrp::request(), world.irecv(subscripted(room.data(), 2, 2), me, 1)};
    CHECK(requests[0].done() && !requests[1].done() && !lwgrp::test_any(requests));
    const ints values = {5, 6};
    lwgrp::request sending = world.issend(values, me, 1);
    sending.cancel();
    while (!requests[1].done()) {
    }
    CHECK(requests[1] && requests[1].status().tag() == 1 && room == ints{5, -1, 6});
    room[0] = 0;
    CHECK(lwgrp::test_any(requests) == 1U && !requests[1] && room[0] == 0);
    CHECK(!lwgrp::test_any(requests) && !sending.wait().cancelled());
}

inline void a_freed_operation_goes_on(const lwgrp::comm &world)
{
    int got = -1;
    lwgrp::request receiving = world.irecv(got, left, 1);
    receiving.free();
    world.issend(me, right, 1).free();
    while (got == -1) // NOLINT(bugprone-infinite-loop): the freed receive writes it
        lwgrp::progress();
    CHECK(!receiving && got == left);
    CHECK_ERROR(MPI_ERR_REQUEST, "LWGRP_REQUEST_NULL", receiving.free());

    ints all = copies(3, 1);
    lwgrp::request sum = world.iallreduce(MPI_IN_PLACE, subscripted(all.data(), 2, 2), MPI_SUM);
    CHECK_ERROR(MPI_ERR_REQUEST, "lwgrp_comm_iallreduce", sum.free());
    sum.wait();
    CHECK(all == ints{P, 1, P});
}

inline void a_freed_view_is_sent_and_received(const lwgrp::comm &world)
{
    constexpr int n = 100000;
    ints values = series(2 * n, me), room = copies(2 * n, -1);
    world.isend(subscripted(values.data(), n, 2), right, 1).free();
    world.barrier();
    CHECK(world.recv<ints>(left, 1) == series(n, left, 2));

    world.irecv(subscripted(room.data(), n, 2), left, 2).free();
    world.ssend(series(n, me), right, 2);
    while (room[2 * n - 2] == -1)
        lwgrp::progress();
    CHECK(room[0] == left && room[1] == -1 && room[2 * n - 2] == left + n - 1);
}

inline int errors_handled = 0;

// NOLINTNEXTLINE(cert-dcl50-cpp): MPI defines the type of a handler
inline void count_error(MPI_Comm * /*comm*/, int * /*code*/, ...)
{
    errors_handled++;
}

inline void a_group_has_its_own_error_handler(const lwgrp::comm &world)
{
    MPI_Errhandler counter = MPI_ERRHANDLER_NULL;
    MPI_Comm_create_errhandler(count_error, &counter);
    lwgrp::comm group = world.dup();
    group.set_errhandler(counter);
    MPI_Errhandler_free(&counter);
    int value = 0;
    CHECK_ERROR(MPI_ERR_ROOT, "root is", group.dup().bcast(value, P));
    CHECK_ERROR(MPI_ERR_ROOT, "root is", world.bcast(value, P));
    CHECK(errors_handled == 1);
    CHECK_ERROR(MPI_ERR_DIMS, "no grid", group.call_errhandler(MPI_ERR_DIMS, "no grid"));
    CHECK(errors_handled == 2);
}

/// It calls MPI_Finalize.
inline void finalize_completes_freed_views(const lwgrp::comm &world)
{
    ints values = series(3, 5), room = copies(3, -1), never = room;
    world.irecv(subscripted(never.data(), 2, 2), me, 1).free();
    world.irecv(subscripted(room.data(), 2, 2), me, 2).free();
    world.issend(subscripted(values.data(), 2, 2), me, 2).free();
    MPI_Finalize();
    CHECK(room == ints{5, -1, 7} && never == copies(3, -1));
}

inline void a_persistent_request_runs_again_and_again(const lwgrp::comm &world)
{
    // The elements are not adjacent, so each run needs a new copy of them.
    std::array<int, 5> sent{}, got{};
    const subscripted out(sent.data(), 3, 2), in(got.data(), 3, 2);
    std::array halo{world.recv_init(in, (me + P - 1) % P, 4),
                    world.ssend_init(out, (me + 1) % P, 4)};
    lwgrp::wait_all(halo);
    for (int run = 1; run <= 3; run++) {
        sent.back() = run;
        lwgrp::start_all(halo);
        CHECK_ERROR(MPI_ERR_REQUEST, "already active", halo[0].start());
        lwgrp::wait_all(halo);
        CHECK(halo[0] && got.back() == run && halo[0].status().tag() == 4);
    }
    halo[0].start(); // its destructor takes it back
}

#endif
