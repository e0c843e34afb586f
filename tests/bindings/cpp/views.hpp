// Views whose elements are not adjacent. Each shows its elements in one way only.
#ifndef LWGRP_TESTS_CPP_VIEWS_HPP
#define LWGRP_TESTS_CPP_VIEWS_HPP

#include "check.hpp"

#include <map>

/// `count` elements, `step` apart. The library cannot tell so from this class alone.
class bare
{
public:
    bare(int *first, int count, int step) : first_(first), count_(count), step_(step)
    {
    }

    [[nodiscard]] int *data() const
    {
        return first_;
    }

    [[nodiscard]] int size() const
    {
        return count_;
    }

protected:
    [[nodiscard]] int &element(std::ptrdiff_t i) const
    {
        return first_[i * step_];
    }

    [[nodiscard]] int step() const
    {
        return step_;
    }

private:
    int *first_;
    int count_, step_;
};

struct subscripted : bare {
    using bare::bare;
    int &operator[](int i) const
    {
        return element(i);
    }
};

struct called : bare {
    using bare::bare;
    int &operator()(int i) const
    {
        return element(i);
    }
};

struct by_value : bare {
    using bare::bare;
    int operator[](int i) const
    {
        return element(i);
    }
};

struct counted_from_one : bare {
    using bare::bare;
    int &operator[](int i) const
    {
        return element(i - 1);
    }
};

struct backwards : bare {
    using bare::bare;
    [[nodiscard]] auto begin() const
    {
        return std::reverse_iterator(data() + size());
    }
    [[nodiscard]] auto end() const
    {
        return std::reverse_iterator(data());
    }
};

struct only_a_stride : bare {
    using bare::bare;
    [[nodiscard]] int stride() const
    {
        return step();
    }
};

/// Two columns, each with adjacent elements. They start `step` apart.
struct table : bare {
    using bare::bare;
    [[nodiscard]] int rows() const
    {
        return size() / 2;
    }
    static int cols()
    {
        return 2;
    }
    int &operator()(int row, int column) const
    {
        return (&element(column))[row];
    }
};

/// The same two columns, with the methods of std::mdspan.
struct like_mdspan : private table {
    using table::size, table::table;
    [[nodiscard]] int *data_handle() const
    {
        return data();
    }
    static std::size_t rank()
    {
        return 2;
    }
    [[nodiscard]] int extent(std::size_t dimension) const
    {
        return dimension == 0 ? rows() : cols();
    }
    [[nodiscard]] int stride(std::size_t dimension) const
    {
        return dimension == 0 ? 1 : step();
    }
};

struct without_data : private backwards {
    using backwards::backwards, backwards::begin, backwards::end;
};

/// `places` lists the view's elements in an array of 8.
template <class View> void check_view(const lwgrp::comm &world, int first, int step, ints places)
{
    ints memory = series(8, 100 * me), sums, expected = memory;
    const View view(&memory[static_cast<std::size_t>(first)], static_cast<int>(places.size()),
                    step);
    for (const int place : places) {
        sums.push_back(100 * triangle(P - 1) + P * place);
        expected[static_cast<std::size_t>(place)] = place;
    }
    CHECK(world.allreduce(view, MPI_SUM) == sums);
    if constexpr (!std::is_same_v<View, by_value>) {
        if (me == 0)
            world.bcast(places, 0);
        else
            world.bcast(view, 0);
        CHECK(memory == expected);
    }
}

inline void views_give_their_own_elements(const lwgrp::comm &world)
{
    check_view<subscripted>(world, 1, 3, {1, 4, 7});
    check_view<subscripted>(world, 6, -2, {6, 4, 2, 0});
    check_view<subscripted>(world, 0, 3, {});
    check_view<called>(world, 0, 2, {0, 2, 4});
    check_view<by_value>(world, 0, 2, {0, 2, 4});
    check_view<backwards>(world, 2, 1, {4, 3, 2});
}

inline void tables_keep_their_storage_order(const lwgrp::comm &world)
{
    check_view<table>(world, 1, 4, {1, 2, 5, 6});
    check_view<table>(world, 1, 2, {1, 2, 3, 4});
    check_view<like_mdspan>(world, 0, 5, {0, 1, 2, 5, 6, 7});
    check_view<like_mdspan>(world, 0, 3, {0, 1, 2, 3, 4, 5});
}

inline void every_call_takes_a_view(const lwgrp::comm &world)
{
    ints memory = {me, -1, 1, -1};
    const subscripted even(memory.data(), 2, 2), odd(&memory[1], 2, 2);
    world.sendrecv(even, right, 0, odd, left, 0);
    CHECK(memory == ints{me, left, 1, 1});
    world.iallreduce(even, odd, MPI_SUM).wait();
    CHECK(memory == ints{me, triangle(P - 1), 1, P});
    for (lwgrp::request pending = world.iallreduce(MPI_IN_PLACE, odd, MPI_SUM); !pending.test();)
        continue;
    CHECK(memory == ints{me, P * triangle(P - 1), 1, P * P});

    std::array both = {world.irecv(odd, left, 1), world.isend(even, right, 1)};
    lwgrp::wait_all(both);
    CHECK(memory == ints{me, left, 1, 1});
    world.send(7, right, 2);
    CHECK(world.recv(odd, left, 2).count<int>() == 1 && memory == ints{me, 7, 1, 1});
    {
        const lwgrp::request completed_by_its_destructor = world.ibcast(even, P - 1);
    }
    CHECK(memory == ints{P - 1, 7, 1, 1});

    // A buffer is read at the call, and one that the call ignores is not written.
    const lwgrp::const_buffer made_early(even);
    memory[2] = 5;
    lwgrp::request pending = world.ireduce(made_early, odd, MPI_MAX, 0);
    if (me > 0)
        memory[3] = -1;
    pending.wait();
    CHECK(memory[3] == (me == 0 ? 5 : -1));

    const std::map<int, subscripted> send = {{right, even}};
    const auto received = world.isparse_alltoall(send).get();
    CHECK(ints(received[0].begin(), received[0].end()) == ints{P - 1, 5});
}

template <class View> bool is_used_where_it_is(const lwgrp::comm &world)
{
    ints memory = copies(4, -1);
    const View view(&memory[1], 2, 1);
    // A copy would go back to the view only when its request is completed.
    const lwgrp::request pending = world.irecv(view, me, 0);
    world.ssend(ints{1, 2}, me, 0);
    return memory == ints{-1, 1, 2, -1};
}

inline void adjacent_elements_are_not_copied(const lwgrp::comm &world)
{
    CHECK(is_used_where_it_is<bare>(world) && is_used_where_it_is<subscripted>(world));
    CHECK(is_used_where_it_is<by_value>(world) && is_used_where_it_is<only_a_stride>(world));
    CHECK(is_used_where_it_is<counted_from_one>(world) && is_used_where_it_is<table>(world));
}

inline void unknown_elements_are_refused(const lwgrp::comm &world)
{
    ints memory = series(4);
    CHECK_ERROR(MPI_ERR_BUFFER, "stride is 2", world.bcast(only_a_stride(memory.data(), 2, 2), 0));
    CHECK_ERROR(MPI_ERR_BUFFER, "cannot be written", world.bcast(by_value(memory.data(), 2, 2), 0));
    CHECK_ERROR(MPI_ERR_BUFFER, "no data()",
                world.send(without_data(memory.data(), 2, 1), MPI_PROC_NULL));
}

#endif
