// Function objects as the operation of a reduction.
#ifndef LWGRP_TESTS_CPP_OPERATIONS_HPP
#define LWGRP_TESTS_CPP_OPERATIONS_HPP

#include "check.hpp"

#include <functional>

inline void standard_functors_are_operations(const lwgrp::comm &world)
{
    CHECK(world.allreduce(me + 1, std::plus<>()) == triangle(P));
    CHECK(world.allreduce(2.0, std::multiplies<double>()) == 1 << P);
    CHECK(world.allreduce(me == 0, std::logical_and<>()) == (P == 1));
    CHECK(world.allreduce(me == 0, std::logical_or<>()));
    CHECK(world.allreduce(1 << me, std::bit_or<>()) == (1 << P) - 1);
    CHECK(world.allreduce(~(1 << me), std::bit_and<>()) == -(1 << P));
    CHECK(world.allreduce(3, std::bit_xor<>()) == 3 * (P % 2));
    // MPI has no such operations of its own.
    CHECK(world.allreduce(char{1}, std::plus<>()) == P);
    CHECK(world.allreduce(me == 0 ? 1.0 : 0.0, std::logical_or<>()) == 1.0);

    int sum = 1;
    world.allreduce(MPI_IN_PLACE, {&sum, 1}, std::plus<>());
    CHECK(sum == P);
    // LWGRP_CHECK would tell MPI_SUM from a user-defined operation.
    CHECK((me == 0 ? world.allreduce(1, MPI_SUM) : world.allreduce(1, std::plus<>())) == P);
}

/// The digits of a number. Joining two is associative, and does not commute.
struct digits {
    int value, scale;
};

inline digits join(const digits &first, const digits &second)
{
    return {first.value * second.scale + second.value, first.scale * second.scale};
}

/// The number that has a digit r + 1 for each rank r from `first` to just before `end`.
inline int spelled(int first, int end, int step = 1)
{
    int number = 0;
    for (int r = first; r != end; r += step)
        number = 10 * number + r + 1;
    return number;
}

inline void lambdas_fold_in_rank_order(const lwgrp::comm &world)
{
    const auto op = [](auto first, auto second) { return join(first, second); };
    const digits own = {me + 1, 10};
    const int all = spelled(0, P);
    CHECK(world.allreduce(own, op).value == all && world.allreduce(own, join).value == all);
    CHECK(world.scan(own, op).value == spelled(0, me + 1));
    CHECK(world.exscan(own, op).value_or(digits{}).value == spelled(0, me));
    CHECK(world.reduce(own, op, 0).value_or(digits{}).value == (me == 0 ? all : 0));

    std::vector<digits> row(static_cast<std::size_t>(P), own), many(20000, own);
    std::array<digits, 4> got{};
    world.reduce_scatter_block(row, got[0], op);
    world.ireduce_scatter(row, got[1], copies(P, 1), op).wait();
    world.idouble_exscan(own, got[2], own, got[3], op).wait();
    CHECK(got[0].value == all && got[1].value == all);
    CHECK(got[2].value == spelled(P - 1, me, -1) && got[3].value == spelled(0, me));
    world.allreduce(MPI_IN_PLACE, {many.data(), many.size()}, join);
    CHECK(many.front().value == all && many.back().value == all);

    using located = std::pair<double, int>;
    const auto larger = lwgrp::commutative([](located a, located b) { return std::max(a, b); });
    CHECK(world.allreduce(located(me, -me), larger) == located(P - 1, 1 - P));
    CHECK_ERROR(MPI_ERR_TYPE, "operation", world.allreduce(MPI_IN_PLACE, {&me, 1}, join));
}

inline void pending_lambdas_keep_their_captures(const lwgrp::comm &world)
{
    const auto token = std::make_shared<int>(1);
    ints got = copies(100, 1), expected;
    std::vector<lwgrp::request> pending;
    for (int &each : got) {
        const int extra = static_cast<int>(pending.size());
        expected.push_back(P + (P - 1) * extra);
        pending.push_back(world.iallreduce(
            MPI_IN_PLACE, each, [extra, token](int a, int b) { return a + b + extra * *token; }));
    }
    lwgrp::wait_all(pending);
    CHECK(got == expected && token.use_count() == 1);
}

#endif
