// The tests of lwgrp.hpp. Rank r's data is a formula of r, and so is every expected value.
//
// The headers hold more tests. They are one translation unit, so lwgrp.hpp is compiled once.
#include "failures.hpp"
#include "messages.hpp"
#include "operations.hpp"
#include "views.hpp"
#ifdef LWGRP_TEST_EIGEN
#include "eigen.hpp"
#endif

#include <cstdlib>
#include <forward_list>
#include <list>
#include <map>
#include <string_view>

namespace
{

// r + 1 copies of r, for each rank r.
ints staircase()
{
    ints values;
    for (int r = 0; r < P; r++)
        values.insert(values.end(), static_cast<std::size_t>(r) + 1, r);
    return values;
}

bool is(const lwgrp::comm &group, int rank, int size)
{
    return group.rank() == rank && group.size() == size && static_cast<bool>(group) == (size > 0);
}

// What must not compile.
static_assert(!std::is_convertible_v<ints, lwgrp::lasting_buffer>);
static_assert(!std::is_convertible_v<const std::array<int, 2>, lwgrp::lasting_buffer>);
static_assert(!std::is_convertible_v<int, lwgrp::lasting_buffer>);
static_assert(!std::is_convertible_v<ints, lwgrp::buffer>);
static_assert(!std::is_convertible_v<const ints &, lwgrp::buffer>);
static_assert(!std::is_convertible_v<int *&, lwgrp::const_buffer>);
static_assert(!std::is_copy_constructible_v<lwgrp::request>);
// And what must.
static_assert(std::is_convertible_v<std::string_view, lwgrp::lasting_buffer>);
static_assert(std::is_nothrow_move_constructible_v<lwgrp::comm>);

void constructors_make_the_right_groups(const lwgrp::comm &world)
{
    const int alike = (P + 1 - me % 2) / 2;
    const std::string parity = me % 2 == 0 ? "even" : "odd";
    CHECK(is(world.split(me % 2, -me), alike - 1 - me / 2, alike));
    CHECK(is(world.split(MPI_UNDEFINED), -1, 0));
    CHECK(is(world.split_bin(2, me % 2), me / 2, alike));
    CHECK(is(world.split_indexed(0, -me).range(P - 1, 0, -1), me, P));
    CHECK(is(world.split_str(parity), me / 2, alike));
    CHECK(is(world.split_str("", -me), P - 1 - me, P));
    CHECK(is(world.split_str(std::nullopt), -1, 0));
    CHECK(is(world.dup(), me, P));
    CHECK(is(world.range(P - 1, 0, -1), P - 1 - me, P));
    CHECK(is(world.incl({0}), me == 0 ? 0 : -1, me == 0 ? 1 : 0));
    CHECK(is(world.incl(series(P, P - 1, -1), 5), P - 1 - me, P));
    CHECK(world.rank_str(parity) == std::pair(std::min(P, 2), me % 2));
    CHECK(is(world.split_levels().first, me, P));
    const auto [local, leaders] = world.split_levels(parity);
    const auto [new_local, new_leaders] = local.split_bin_2level(leaders, 1, 0);
    CHECK(is(new_local, me / 2, alike));
    CHECK(me < 2 ? is(new_leaders, me, std::min(P, 2)) : !new_leaders);

    auto split = world.isplit(me % 2, me), binned = world.isplit_bin(2, me % 2);
    CHECK(is(world.idup().get(), me, P));
    CHECK(is(binned.get(), me / 2, alike) && is(split.get(), me / 2, alike));
    CHECK_ERROR(MPI_ERR_REQUEST, "no result", split.get());

    lwgrp::comm reversed = world.split(0, -me);
    reversed.index();
    CHECK(reversed.address(0) == P - 1 && reversed.rank_of(0) == P - 1);
    CHECK(reversed.dup_named("copy").shares_memory(P - 1 - me));
    MPI_Comm communicator = reversed.to_mpicomm();
    CHECK(is(lwgrp::comm::build_from_mpicomm(communicator), P - 1 - me, P));
    MPI_Comm_free(&communicator);
}

void copies_share_a_group_that_outlives_each(const lwgrp::comm &world)
{
    lwgrp::comm kept;
    CHECK(is(kept, -1, 0));
    {
        lwgrp::comm first = world.dup();
        const lwgrp::comm from_c(*first.native_handle());
        kept = from_c;
        const lwgrp::comm moved = std::move(first);
        CHECK(!first); // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
        CHECK(moved.native_handle()->group == kept.native_handle()->group);
    }
    const lwgrp::comm &same = kept;
    kept = same;
    CHECK(kept.allreduce(1, MPI_SUM) == P);
    kept = kept.split(0, -me);
    CHECK(is(kept, P - 1 - me, P));
    kept.free();
    CHECK(kept.allgather(me).empty() && kept.allgatherv(ints{1}).empty());
    CHECK(!kept.reduce(1, MPI_SUM, -1) && kept.allreduce(7, MPI_SUM) == 7);
}

template <class... Types> void sums_to_the_size(const lwgrp::comm &world)
{
    CHECK(((world.allreduce(Types(1), MPI_SUM) == Types(static_cast<signed char>(P))) && ...));
}

struct particle {
    double mass;
    char name;
};

struct spaced {
    int used, gap;
};

MPI_Datatype spaced_type;

} // namespace

template <> struct lwgrp::datatype_traits<spaced> {
    static MPI_Datatype get()
    {
        return spaced_type;
    }
};

namespace
{

void datatypes_are_deduced(const lwgrp::comm &world)
{
    sums_to_the_size<signed char, short, int, long, long long, float, double, long double,
                     std::complex<double>>(world);
    CHECK(world.allreduce(me == 0 ? ~0ULL : 1ULL, MPI_MAX) == ~0ULL);
    CHECK(world.allreduce(me == 0, MPI_LOR) && world.allgather(me == 0)[0]);
    CHECK(world.allreduce(std::pair(-1.0 * me, me), MPI_MINLOC).second == P - 1);
    CHECK(world.allreduce(std::array{1, me + 1}, MPI_SUM) == std::array{P, triangle(P)});
    enum class level : short { low, high };
    CHECK(world.allreduce(me == 0 ? level::high : level::low, MPI_MAX) == level::high);

    const auto particles = world.allgather(particle{1.0 * me, 'x'});
    CHECK(particles.back().mass == P - 1 && particles.back().name == 'x');
    CHECK_ERROR(MPI_ERR_OP, "MPI_SUM", world.allreduce(particle{}, MPI_SUM));

    std::string text = me == 0 ? "hello" : "?????";
    world.bcast(text, 0);
    CHECK(text == "hello");
    int plain[3] = {me, me, me};
    world.bcast({plain, 2}, 0);
    CHECK(plain[1] == 0 && plain[2] == me);

    MPI_Type_create_resized(MPI_INT, 0, sizeof(spaced), &spaced_type);
    MPI_Type_commit(&spaced_type);
    spaced two[2] = {{me, me}, {me, me}};
    world.bcast(two, 0);
    CHECK(two[1].used == 0 && two[1].gap == me);
    world.bcast(lwgrp::buffer(plain, 2, spaced_type), 0);
    CHECK(plain[2] == 0);
    MPI_Type_free(&spaced_type);
}

void collectives_return_their_results(const lwgrp::comm &world)
{
    CHECK(world.allreduce(ints{1, me + 1}, MPI_SUM) == ints{P, triangle(P)});
    CHECK(world.allreduce(ints{}, MPI_SUM).empty());
    CHECK(world.scan(me + 1, MPI_SUM) == triangle(me + 1));
    CHECK(world.exscan(me + 1, MPI_SUM).value_or(-1) == (me > 0 ? triangle(me) : -1));
    CHECK(world.reduce(me + 1, MPI_SUM, P - 1).value_or(-1) == (me == P - 1 ? triangle(P) : -1));
    CHECK(world.allgather(ints{2 * me, 2 * me + 1}) == series(2 * P));
    CHECK(world.gather(me, P - 1) == series(me == P - 1 ? P : 0));
    CHECK(world.scatter(series(me == 0 ? P : 0, 10), 0) == 10 + me);
    CHECK(world.alltoall(series(P, 100 * me)) == series(P, me, 100));
    CHECK(world.allgatherv(copies(me + 1, me)) == staircase());
    CHECK(world.gatherv(copies(me + 1, me), 0) == (me == 0 ? staircase() : ints{}));
}

// Runs the blocking call and then its twin. Each writes to `got`, which starts as -1s.
#define CHECK_BOTH(expected, name, ...)                        \
    do {                                                       \
        got = copies(static_cast<int>((expected).size()), -1); \
        world.name(__VA_ARGS__);                               \
        CHECK(got == (expected));                              \
        std::fill(got.begin(), got.end(), -1);                 \
        world.i##name(__VA_ARGS__).wait();                     \
        CHECK(got == (expected));                              \
    } while (false)

void collectives_fill_buffers(const lwgrp::comm &world)
{
    const int one = me + 1;
    const ints row = series(P, 100 * me), own = copies(me + 1, me), stairs = staircase();
    const ints lengths = series(P, 1);
    std::list<long> offsets;
    for (int r = 0; r < P; r++)
        offsets.push_back(triangle(r));
    ints got;

    world.barrier();
    world.ibarrier().wait();
    CHECK_BOTH(ints{me == 0 ? triangle(P) : -1}, reduce, one, got, MPI_SUM, 0);
    CHECK_BOTH(ints{triangle(P)}, allreduce, one, got, MPI_SUM);
    CHECK_BOTH(ints{-P}, allreduce, MPI_IN_PLACE, got, MPI_SUM);
    CHECK_BOTH(ints{triangle(me + 1)}, scan, one, got, MPI_SUM);
    CHECK_BOTH(ints{me > 0 ? triangle(me) : -1}, exscan, one, got, MPI_SUM);
    CHECK_BOTH((ints{me < P - 1 ? P : -1, me > 0 ? me : -1}), double_exscan, one, got[0], one,
               got[1], MPI_MAX);
    CHECK_BOTH(ints{100 * triangle(P - 1) + P * me}, reduce_scatter_block, row, got, MPI_SUM);
    CHECK_BOTH(copies(me + 1, P * me), reduce_scatter, stairs, got, lengths, MPI_SUM);
    CHECK_BOTH(series(me == 0 ? P : 0, 1), gather, one, got, 0);
    CHECK_BOTH(ints{100 * (P - 1) + me}, scatter, row, got, P - 1);
    CHECK_BOTH(series(P, 1), allgather, one, got);
    CHECK_BOTH(series(P, me, 100), alltoall, row, got);
    CHECK_BOTH(me == 0 ? stairs : ints{}, gatherv, own, got, lengths, offsets, 0);
    CHECK_BOTH(own, scatterv, stairs, lengths, offsets, got, 0);
    CHECK_BOTH(stairs, allgatherv, own, got, series(P, 1), offsets);
    CHECK_BOTH(series(P, 100 * (P - 1) + me, -100), alltoallv, row, copies(P, 1), series(P), got,
               copies(P, 1), series(P, P - 1, -1));
    const std::vector<MPI_Datatype> types(row.size(), MPI_INT);
    CHECK_BOTH(series(P, me, 100), alltoallw, row, copies(P, 1), series(P, 0, 4), types, got,
               copies(P, 1), series(P, 0, 4), types);

    got = stairs;
    world.reduce_scatter(MPI_IN_PLACE, got, lengths, MPI_SUM);
    CHECK(got[0] == P * me);
    got = row;
    world.reduce_scatter_block(MPI_IN_PLACE, got, MPI_MIN);
    CHECK(got[0] == me);
    world.gather(one, me == 0 ? lwgrp::buffer(got) : lwgrp::buffer(), 0);
    CHECK(me > 0 || got == lengths);
}

void a_bcast_may_resize(const lwgrp::comm &world)
{
    std::string text = me == P - 1 ? "from the root" : "";
    world.bcast_resize(text, P - 1);
    CHECK(text == "from the root");
    ints values = copies(me, me);
    world.bcast_resize(values, 0);
    CHECK(values.empty());
    lwgrp::comm().bcast_resize(text, 0);
    CHECK_ERROR(MPI_ERR_ROOT, "root is", world.bcast_resize(text, P));
    CHECK(text == "from the root");
}

// Only under LWGRP_CHECK.
void a_bcast_into_too_little_room_is_named(const lwgrp::comm &world)
{
    std::string text = me == 0 ? "hello" : "";
    CHECK_ERROR(MPI_ERR_OTHER, "has 0 bytes", world.bcast(text, 0));
    CHECK_ERROR(MPI_ERR_OTHER, "has 5 bytes", world.ibcast(text, 0).wait());
}

void an_empty_buffer_needs_no_datatype(const lwgrp::comm &world)
{
    const lwgrp::const_buffer nothing(nullptr, 0, MPI_DATATYPE_NULL);
    ints got = {-1};
    world.allgatherv(nothing, got, copies(P, 0), copies(P, 0));
    world.gatherv(nothing, got, copies(P, 0), copies(P, 0), 0);
    world.send(nothing, me, 0);
    CHECK(world.recv(got, me, 0).count<int>() == 0 && got == ints{-1});
}

// Not under LWGRP_CHECK.
void a_receive_may_have_room_to_spare(const lwgrp::comm &world)
{
    ints got = {-1, -1};
    world.scatterv(series(P), copies(P, 1), series(P), got, 0);
    CHECK(got == ints{me, -1});
    got = copies(2 * P, -1);
    world.gatherv(me, got, copies(P, 2), series(P, 0, 2), 0);
    CHECK(got.back() == -1 && got[got.size() - 2] == (me == 0 ? P - 1 : -1));
}

void lists_are_any_ranges_of_integers(const lwgrp::comm &world)
{
    const std::vector<long long> wraps_to_zero = {1LL << 32};
    CHECK_ERROR(MPI_ERR_ARG, "4294967296", world.incl(wraps_to_zero));
    const std::map<std::size_t, int> by_size_t = {{static_cast<std::size_t>(right), me}};
    CHECK(world.sparse_alltoall(by_size_t)[0][0] == left);
    std::forward_list<lwgrp::request> unsized;
    unsized.push_front(world.ibarrier());
    lwgrp::wait_all(unsized);
    CHECK(!unsized.front());
}

void a_request_owns_its_operation(const lwgrp::comm &world)
{
    int value = me, never = -1;
    const ints own = copies(me + 1, me);
    ints got = copies(triangle(P), -1), offsets;
    for (int r = 0; r < P; r++)
        offsets.push_back(triangle(r)); // NOLINT(performance-inefficient-vector-operation)
    {
        const lwgrp::comm group = world.dup();
        lwgrp::request first = group.ibcast(value, P - 1);
        // This one is queued, so it reads its arrays after the temporaries have gone.
        const lwgrp::request second = group.iallgatherv(own, got, series(P, 1), ints(offsets));
        const lwgrp::request moved = std::move(first), unmatched = group.irecv(never);
        CHECK(moved);
    }
    CHECK(value == P - 1 && got == staircase() && never == -1);
}

void messages_go_round_a_ring(const lwgrp::comm &world)
{
    CHECK(!world.iprobe());
    world.barrier();
    world.send(copies(me + 1, me), right, 7);
    const lwgrp::status next = world.probe();
    CHECK(next.source() == left && next.tag() == 7 && next.count<int>() == left + 1);
    CHECK(world.iprobe(left, 7)->count<char>() == 4 * (left + 1LL));
    CHECK(world.recv<ints>() == copies(left + 1, left));

    world.send(std::string("seven b"), right, 1);
    CHECK_ERROR(MPI_ERR_TYPE, "7 bytes", world.recv<ints>(left, 1));
    CHECK(world.recv<std::string>(left, 1) == "seven b");
    world.send('x', right, 2);
    CHECK_ERROR(MPI_ERR_COUNT, "only 1 bytes", world.recv<int>(left, 2));
    world.send(ints{1, 2}, right, 3);
    CHECK_ERROR(MPI_ERR_TRUNCATE, "lwgrp_comm_recv", world.recv<int>(left, 3));
    CHECK(world.recv<ints>(MPI_PROC_NULL).empty());

    ints room = {-1, -1};
    CHECK(world.sendrecv(me, right, 4, room, left, 4).count<int>() == 1 && room == ints{left, -1});
    lwgrp::request pending = world.irecv(room, left, 5);
    world.ssend(2 * me, right, 5);
    CHECK(pending.wait().tag() == 5 && room[0] == 2 * left && !pending);
    pending = world.irecv(room, left, 6);
    pending.cancel();
    CHECK(pending.wait().cancelled());

    lwgrp::comm group = world.split(0, me);
    group.connect({(me + 2) % P});
    group.send(me, (me + 2) % P);
    CHECK(group.recv<int>() == (me + 2 * P - 2) % P);
}

void requests_complete_together(const lwgrp::comm &world)
{
    using places = std::vector<std::size_t>;
    std::array<int, 3> got{};
    std::vector<lwgrp::request> requests;
    for (int &each : got)
        requests.push_back(world.irecv(each, me, static_cast<int>(requests.size()))); // NOLINT
    CHECK(!lwgrp::test_all(requests) && lwgrp::test_some(requests).empty() && !requests[0].test());
    std::array sends = {world.isend(P, me, 2), lwgrp::request()};
    CHECK(lwgrp::wait_any(requests) == 2U && requests[2].status().tag() == 2);
    sends[1] = world.issend(P, me, 0);
    CHECK(lwgrp::wait_some(requests) == places{0});
    world.send(P, me, 1);
    lwgrp::progress();
    lwgrp::wait_all(requests);
    lwgrp::wait_all(sends);
    CHECK(got == std::array{P, P, P} && lwgrp::test_all(requests));
    CHECK(!lwgrp::wait_any(requests) && lwgrp::wait_some(requests).empty());

    MPI_Request theirs[2];
    MPI_Irecv(got.data(), 1, MPI_INT, left, 8, MPI_COMM_WORLD, &theirs[0]);
    MPI_Isend(&me, 1, MPI_INT, right, 8, MPI_COMM_WORLD, &theirs[1]);
    lwgrp::request adopted = lwgrp::request::adopt(theirs[0]);
    lwgrp::wait_mpi(theirs);
    CHECK(adopted.wait().source() == left && got[0] == left && theirs[1] == MPI_REQUEST_NULL);
}

void parcels_arrive_sorted(const lwgrp::comm &world)
{
    const std::map<int, ints> send = {{0, copies(me + 1, me)}};
    auto pending = world.isparse_alltoall(send);
    std::array results = {world.sparse_alltoall(send), pending.get()};
    for (const auto &received : results) {
        ints senders, values;
        for (const auto &parcel : received) {
            senders.push_back(parcel.rank());
            values.insert(values.end(), parcel.begin(), parcel.end());
        }
        CHECK(me == 0 ? senders == series(P) && values == staircase() : received.empty());
    }
    const auto single = world.sparse_alltoall(std::vector{std::pair(right, 0.5 * me)});
    CHECK(single.size() == 1 && single[0].rank() == left && single[0][0] == 0.5 * left);
}

void errors_become_exceptions(const lwgrp::comm &world)
{
    ints got = copies(P, 0), one = {1};
    std::vector<double> reals(got.size());
    const ints ones = copies(P, 1);
    CHECK_ERROR(MPI_ERR_ROOT, "lwgrp_comm_bcast: root is", world.bcast(got, P));
    CHECK_ERROR(MPI_ERR_ROOT, "root is", world.gather(1, P));
    CHECK_ERROR(MPI_ERR_ARG, "-5", world.split(-5));
    CHECK_ERROR(MPI_ERR_ARG, "-5", world.isplit(-5).get());
    CHECK_ERROR(MPI_ERR_RANK, "repeated", world.incl({0, 0}));
    CHECK_ERROR(MPI_ERR_ARG, "null character", world.split_str(std::string("a\0b", 3)));
    CHECK_ERROR(MPI_ERR_ARG, "guess", lwgrp::tune("allreduce=guess"));
    CHECK_ERROR(MPI_ERR_ARG, "shared.written", lwgrp::counter("guess"));
    CHECK((lwgrp::counter("shared.records") + lwgrp::counter("mpi.messages") > 0) == (P > 1));
    CHECK_ERROR(MPI_ERR_OTHER, "MPI_THREAD_MULTIPLE", lwgrp::progress_thread(true));
    CHECK_ERROR(MPI_ERR_BUFFER, "needs a count", world.bcast(static_cast<void *>(&me), 0));

    CHECK_ERROR(MPI_ERR_COUNT, "lwgrp::allreduce: send has 2 elements for a member, but recv has 1",
                world.allreduce(ints{1, 2}, one, MPI_SUM));
    CHECK_ERROR(MPI_ERR_COUNT, "but recv has 0", world.allreduce(1, {}, MPI_SUM));
    CHECK_ERROR(MPI_ERR_TYPE, "different types", world.allgather(1, reals));
    CHECK_ERROR(MPI_ERR_COUNT, "but recv has 1", world.allgather(ints{1, 2}, got));
    if (P > 1)
        CHECK_ERROR(MPI_ERR_COUNT, "not a multiple", world.alltoall(one));
    CHECK_ERROR(MPI_ERR_ARG, "counts for", world.allgatherv(1, got, series(P + 1), series(P)));
    CHECK_ERROR(MPI_ERR_ARG, "0 displacements", world.allgatherv(1, got, ones, {}));
    CHECK_ERROR(MPI_ERR_BUFFER, "the block of rank", world.allgatherv(1, got, ones, series(P, 1)));
    CHECK_ERROR(MPI_ERR_COUNT, "the counts say 1", world.allgatherv(ints{}, got, ones, series(P)));
    CHECK_ERROR(MPI_ERR_COUNT, "the counts say",
                world.reduce_scatter(copies(P + 1, 0), one, ones, MPI_SUM));
    const std::vector<MPI_Datatype> types(got.size(), MPI_INT);
    CHECK_ERROR(
        MPI_ERR_BUFFER, "outside recv",
        world.alltoallw(ones, ones, series(P, 0, 4), types, got, ones, series(P, 1, 4), types));
    CHECK(world.allreduce(1, MPI_SUM) == P);
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an exception fails the test
int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &P);
    left = (me + P - 1) % P;
    right = (me + 1) % P;

    // It is destroyed after MPI_Finalize, as it would be in most programs.
    const lwgrp::comm world(MPI_COMM_WORLD);
    const auto run = [&](auto... tests) { ((tests(world), world.barrier()), ...); };
    run(constructors_make_the_right_groups, copies_share_a_group_that_outlives_each,
        datatypes_are_deduced, collectives_return_their_results, collectives_fill_buffers,
        errors_become_exceptions, a_request_owns_its_operation, messages_go_round_a_ring,
        requests_complete_together, parcels_arrive_sorted, a_bcast_may_resize,
        an_empty_buffer_needs_no_datatype, lists_are_any_ranges_of_integers);
    run(views_give_their_own_elements, every_call_takes_a_view, tables_keep_their_storage_order,
        adjacent_elements_are_not_copied, unknown_elements_are_refused);
    run(a_matched_message_is_kept_for_its_receive, a_message_that_is_dropped_is_discarded,
        done_and_test_any_do_not_wait, a_freed_operation_goes_on, a_freed_view_is_sent_and_received,
        a_group_has_its_own_error_handler);
    run(standard_functors_are_operations, lambdas_fold_in_rank_order,
        pending_lambdas_keep_their_captures);
    run(a_persistent_request_runs_again_and_again, an_exception_on_all_members_keeps_the_group,
        a_destructor_may_communicate_while_unwinding, an_exception_on_one_member_reaches_its_catch);
#ifdef LWGRP_TEST_EIGEN
    run(eigen_views_give_their_own_elements, plain_eigen_objects_are_not_copied);
#endif
    if (argc > 1 && std::string_view(argv[1]) == "checked")
        run(a_bcast_into_too_little_room_is_named);
    else
        run(a_receive_may_have_room_to_spare);
    finalize_completes_freed_views(world);
}
