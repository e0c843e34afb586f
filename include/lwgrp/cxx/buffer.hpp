// What the calls take as buffers, and as arrays of counts.
#ifndef LWGRP_CXX_BUFFER_HPP
#define LWGRP_CXX_BUFFER_HPP

#include "datatype.hpp"
#include "error.hpp"

#include <initializer_list>
#include <iterator>
#include <memory>
#include <vector>

namespace lwgrp
{
namespace detail
{

template <class T> using plain = std::remove_cv_t<std::remove_reference_t<T>>;
template <class T> using data_of = decltype(std::data(std::declval<T &>()));
template <class T> using size_of = decltype(std::size(std::declval<T &>()));

/// Whether T is a contiguous container, an array, or a view of one.
template <class T, class = void> inline constexpr bool is_range = false;
template <class T> inline constexpr bool is_range<T, std::void_t<data_of<T>, size_of<T>>> = true;

/// Whether T is a range that refers to elements elsewhere, as std::span does. Making such a range
/// const leaves its elements as they are.
template <class T, class = void> inline constexpr bool is_view = false;
template <class T>
inline constexpr bool is_view<T, std::void_t<data_of<const T>>> =
    (std::is_trivially_copyable_v<T> && std::is_same_v<data_of<T>, data_of<const T>>);
template <class T> inline constexpr bool is_view<std::initializer_list<T>> = false;

/// A single value counts as a range of one.
template <class T> auto *first_of(T &values)
{
    if constexpr (is_range<T>)
        return std::data(values);
    else
        return std::addressof(values);
}

struct any_buffer {
};

template <class T> std::size_t count_of([[maybe_unused]] const T &values)
{
    static_assert(!std::is_base_of_v<any_buffer, T>,
                  "a call that returns its result takes a value or a container, not a buffer");
    if constexpr (is_range<const T>)
        return static_cast<std::size_t>(std::size(values));
    else
        return 1;
}

template <class T> using pointer_to = decltype(first_of(std::declval<T &>()));
template <class T> using element_of = std::remove_cv_t<std::remove_pointer_t<pointer_to<T>>>;

/// Memory, its number of elements, and their datatype. It does not own the memory.
template <class Void, bool TakesTemporaries> class basic_buffer : any_buffer
{
    template <class T>
    static constexpr bool takes =
        !std::is_base_of_v<any_buffer, plain<T>> && !std::is_pointer_v<plain<T>> &&
        !std::is_null_pointer_v<plain<T>> && std::is_convertible_v<pointer_to<T>, Void *> &&
        (TakesTemporaries || std::is_lvalue_reference_v<T> || is_view<plain<T>>);

public:
    /// No buffer, for a member on which the call ignores it.
    basic_buffer() = default;

    /// A value, or a contiguous container of values.
    template <class T, std::enable_if_t<takes<T>, int> = 0>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): `takes` leaves out the buffers
    basic_buffer(T &&values)
        : basic_buffer(first_of(values), count_of(values), datatype<element_of<T>>())
    {
        static_assert(!is_view<element_of<T>>, "a view means nothing in another process");
    }

    template <class T, class Count>
    basic_buffer(T *first, Count count) : basic_buffer(first, count, datatype<T>())
    {
    }

    template <class Count>
    basic_buffer(Void *first, Count count, MPI_Datatype type)
        : data_(first), count_(static_cast<MPI_Count>(count)), type_(type)
    {
        static_assert(std::is_integral_v<Count>);
    }

    /// MPI_IN_PLACE, whose type is void *.
    template <class T, std::enable_if_t<std::is_same_v<T, void>, int> = 0>
    basic_buffer(T *in_place) : data_(in_place)
    {
        if (!is_in_place())
            refuse(MPI_ERR_BUFFER, "buffer", "a pointer needs a count and a datatype");
    }

    template <class Other, bool Temporaries,
              std::enable_if_t<std::is_convertible_v<Other *, Void *>, int> = 0>
    basic_buffer(const basic_buffer<Other, Temporaries> &other)
        : data_(other.data()), count_(other.count()), type_(other.type())
    {
    }

    [[nodiscard]] Void *data() const noexcept
    {
        return data_;
    }

    [[nodiscard]] MPI_Count count() const noexcept
    {
        return count_;
    }

    [[nodiscard]] MPI_Datatype type() const noexcept
    {
        return type_;
    }

    [[nodiscard]] bool is_in_place() const noexcept
    {
        return data_ == MPI_IN_PLACE;
    }

    /// Whether it has memory and a datatype of its own.
    [[nodiscard]] bool is_given() const noexcept
    {
        return !is_in_place() && (data_ != nullptr || count_ != 0 || type_ != MPI_BYTE);
    }

private:
    Void *data_ = nullptr;
    MPI_Count count_ = 0;
    MPI_Datatype type_ = MPI_BYTE;
};

/// A copy of a list, converted to T. Its own copies share the elements.
template <class T> class shared_array
{
public:
    shared_array() = default;

    template <class Range, class = decltype(std::begin(std::declval<const Range &>()))>
    shared_array(const Range &values) : values_(std::make_shared<std::vector<T>>())
    {
        for (const auto &value : values) {
            static_assert(!std::is_floating_point_v<plain<decltype(value)>>);
            values_->push_back(static_cast<T>(value));
        }
    }

    shared_array(std::initializer_list<T> values)
        : values_(std::make_shared<std::vector<T>>(values))
    {
    }

    [[nodiscard]] const T *data() const noexcept
    {
        return values_ ? values_->data() : nullptr;
    }

    [[nodiscard]] std::size_t size() const noexcept
    {
        return values_ ? values_->size() : 0;
    }

private:
    std::shared_ptr<std::vector<T>> values_;
};

} // namespace detail

/// What a call writes.
using buffer = detail::basic_buffer<void, false>;
/// What a blocking call reads. It may be a temporary.
using const_buffer = detail::basic_buffer<const void, true>;
/// What a non-blocking call reads. A temporary would be gone too soon, so it does not compile.
using lasting_buffer = detail::basic_buffer<const void, false>;

/// One entry for each member. Any container of integers converts to the first two.
using counts = detail::shared_array<MPI_Count>;
using displacements = detail::shared_array<MPI_Aint>;
using datatypes = detail::shared_array<MPI_Datatype>;

} // namespace lwgrp

#endif
