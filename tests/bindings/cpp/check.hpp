// What all tests of lwgrp.hpp use.
#ifndef LWGRP_TESTS_CPP_CHECK_HPP
#define LWGRP_TESTS_CPP_CHECK_HPP

#include <lwgrp.hpp>

#include <string_view>

using ints = std::vector<int>;

inline int me, P, left, right;

inline void check(bool condition, const char *text, int line)
{
    if (condition)
        return;
    std::fprintf(stderr, "rank %d, line %d: FAILED: %s\n", me, line, text);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

template <class Call> void check_error(int code, const char *text, Call call, int line)
{
    try {
        call();
    } catch (const lwgrp::error &error) {
        const std::string_view message = error.what();
        check(error.code() == code && message.find(text) != std::string_view::npos, error.what(),
              line);
        return;
    }
    check(false, "no exception", line);
}

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define CHECK_ERROR(code, text, ...) \
    check_error(                     \
        code, text, [&] { (void)(__VA_ARGS__); }, __LINE__)

inline int triangle(int n)
{
    return n * (n + 1) / 2;
}

// first, first + step, ... with n elements.
inline ints series(int n, int first = 0, int step = 1)
{
    ints values;
    for (int i = 0; i < n; i++)
        values.push_back(first + i * step); // NOLINT(performance-inefficient-vector-operation)
    return values;
}

inline ints copies(int n, int value)
{
    return series(n, value, 0);
}

#endif
