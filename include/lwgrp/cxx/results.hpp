// The values that the collectives return.
#ifndef LWGRP_CXX_RESULTS_HPP
#define LWGRP_CXX_RESULTS_HPP

#include "buffer.hpp"

#include <array>
#include <numeric>
#include <optional>

namespace lwgrp::detail
{

template <class T> inline constexpr bool is_std_array = false;
template <class T, std::size_t N> inline constexpr bool is_std_array<std::array<T, N>> = true;

template <class T> using resize_of = decltype(std::declval<T &>().resize(0));
template <class T> inline constexpr bool is_resizable = (is_range<T> && has<resize_of, T>);

template <class T> void resize(const char *function, T &values, MPI_Count count)
{
    values.resize(static_cast<plain<size_of<T>>>(count));
    if (static_cast<MPI_Count>(count_of(values)) != count)
        refuse(MPI_ERR_COUNT, function, "the container cannot be resized to ", count, " elements");
}

template <class Pairs>
using element_of_pairs =
    element_of<const plain<decltype((*std::begin(std::declval<const Pairs &>())).second)>>;

/// A vector of `count` of T's elements, after `fill` has written them.
template <class T, class Fill> auto filled(std::size_t count, Fill fill)
{
    using element = element_of<const T>;
    if constexpr (std::is_same_v<element, bool>) {
        // A std::vector<bool> holds bits.
        const auto values = std::make_unique<bool[]>(count);
        fill(buffer(values.get(), count));
        return std::vector<bool>(values.get(), values.get() + count);
    } else {
        std::vector<element> values(count);
        fill(values);
        return values;
    }
}

/// A result with as many elements as `send`: a T if its size is fixed, and otherwise a vector.
template <class T, class Fill> auto shaped_like(const T &send, Fill fill)
{
    [[maybe_unused]] const std::size_t count = count_of(send);
    if constexpr (is_range<const T> && !is_std_array<T>) {
        return filled<T>(count, fill);
    } else {
        T result = send;
        fill(result);
        return result;
    }
}

template <class T> std::optional<T> only_if(bool condition, T value)
{
    return condition ? std::optional<T>(std::move(value)) : std::nullopt;
}

/// Blocks that lie one after another.
class end_to_end
{
public:
    explicit end_to_end(std::vector<std::size_t> lengths) : lengths_(std::move(lengths))
    {
    }

    [[nodiscard]] counts lengths() const
    {
        return lengths_;
    }

    [[nodiscard]] displacements offsets() const
    {
        std::vector<std::size_t> offsets(lengths_.size());
        std::exclusive_scan(lengths_.begin(), lengths_.end(), offsets.begin(), std::size_t{0});
        return offsets;
    }

    [[nodiscard]] std::size_t total() const
    {
        return std::accumulate(lengths_.begin(), lengths_.end(), std::size_t{0});
    }

private:
    std::vector<std::size_t> lengths_;
};

} // namespace lwgrp::detail

#endif
