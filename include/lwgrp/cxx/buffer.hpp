// What the calls take as buffers, and as arrays of counts.
#ifndef LWGRP_CXX_BUFFER_HPP
#define LWGRP_CXX_BUFFER_HPP

#include "datatype.hpp"
#include "layout.hpp"

#include <initializer_list>
#include <memory>
#include <vector>

namespace lwgrp
{
namespace detail
{

/// What a buffer says about the size of a call.
class any_buffer
{
public:
    [[nodiscard]] const void *data() const noexcept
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

protected:
    any_buffer() = default;

    any_buffer(const void *data, MPI_Count count, MPI_Datatype type)
        : data_(data), count_(count), type_(type)
    {
    }

private:
    const void *data_ = nullptr;
    MPI_Count count_ = 0;
    MPI_Datatype type_ = MPI_BYTE;
};

/// Memory, its number of elements, and their datatype. It does not own the memory.
template <class Void, bool TakesTemporaries> class basic_buffer : public any_buffer
{
    template <class T>
    static constexpr bool takes =
        !std::is_base_of_v<any_buffer, plain<T>> && !std::is_pointer_v<plain<T>> &&
        !std::is_null_pointer_v<plain<T>> && std::is_convertible_v<pointer_to<T>, Void *> &&
        (TakesTemporaries || std::is_lvalue_reference_v<T> || is_view<plain<T>>);

public:
    /// No buffer, for a member on which the call ignores it.
    basic_buffer() = default;

    /// A value, or a container or view of values.
    template <class T, std::enable_if_t<takes<T>, int> = 0>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): `takes` leaves out the buffers
    basic_buffer(T &&values)
        : any_buffer(first_of(values), static_cast<MPI_Count>(count_of(values)),
                     datatype<element_of<T>>()),
          places_(layout_of<!std::is_const_v<Void>>(values))
    {
        static_assert(!is_view<element_of<T>>, "a view means nothing in another process");
    }

    template <class T, class Count>
    basic_buffer(T *first, Count count) : basic_buffer(first, count, datatype<T>())
    {
    }

    template <class Count>
    basic_buffer(Void *first, Count count, MPI_Datatype type)
        : any_buffer(first, static_cast<MPI_Count>(count), type)
    {
        static_assert(std::is_integral_v<Count>);
    }

    /// MPI_IN_PLACE, whose type is void *.
    template <class T, std::enable_if_t<std::is_same_v<T, void>, int> = 0>
    basic_buffer(T *in_place) : any_buffer(in_place, 0, MPI_BYTE)
    {
        if (!is_in_place())
            refuse(MPI_ERR_BUFFER, "buffer", "a pointer needs a count and a datatype");
    }

    template <class Other, bool Temporaries,
              std::enable_if_t<std::is_convertible_v<Other *, Void *>, int> = 0>
    basic_buffer(const basic_buffer<Other, Temporaries> &other)
        : any_buffer(other), places_(other.places())
    {
    }

    [[nodiscard]] Void *data() const noexcept
    {
        return const_cast<Void *>(any_buffer::data());
    }

    /// Where the elements are, or null if they are adjacent from data() on.
    [[nodiscard]] const shared_layout &places() const noexcept
    {
        return places_;
    }

    /// The same elements with an equivalent datatype.
    [[nodiscard]] basic_buffer with_type(MPI_Datatype type) const
    {
        basic_buffer other(data(), count(), type);
        other.places_ = places_;
        return other;
    }

private:
    shared_layout places_;
};

/// An integer as a T, which must be able to hold it.
template <class T, class Value> T narrowed(const Value &value)
{
    static_assert(!std::is_floating_point_v<Value>, "ranks, counts and displacements are integers");
    const auto result = static_cast<T>(value);
    if constexpr (std::is_integral_v<Value> && sizeof(Value) > sizeof(T))
        if (static_cast<Value>(result) != value)
            refuse(MPI_ERR_ARG, "list", "the entry ", static_cast<long long>(value),
                   " is out of range");
    return result;
}

/// A copy of a list, converted to T. Its own copies share the elements.
template <class T> class shared_array
{
public:
    shared_array() = default;

    /// Some views, such as a filter, can be read only when they are not const.
    template <class Range, std::enable_if_t<has<begin_of, Range>, int> = 0>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): this class has no begin()
    shared_array(Range &&values) : values_(std::make_shared<std::vector<T>>())
    {
        for (const auto &value : values)
            values_->push_back(narrowed<T>(value));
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
