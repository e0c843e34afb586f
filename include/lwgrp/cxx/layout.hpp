// Finds where the elements of a container or view are.
//
// data() and size() do not promise that the elements are adjacent: a row of a matrix has both. So
// the first of these that a type offers decides:
//
//     Eigen's inner and outer strides
//     rank(), extent(r) and stride(r), as in std::mdspan
//     the addresses of (row, column), of its iterators' elements, or of [i] or (i)
//     a stride alone. Its unit is unknown, so it can only refuse a view
//
// A type that offers none is taken to be contiguous.
#ifndef LWGRP_CXX_LAYOUT_HPP
#define LWGRP_CXX_LAYOUT_HPP

#include "error.hpp"
#include "range.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <vector>

namespace lwgrp::detail
{

/// The places of a view's elements, in the order in which they are sent.
class layout
{
public:
    void add(const void *first, std::size_t bytes)
    {
        auto *place = static_cast<std::byte *>(const_cast<void *>(first));
        if (!runs_.empty() && runs_.back().first + runs_.back().bytes == place)
            runs_.back().bytes += bytes;
        else
            runs_.push_back({place, bytes});
        bytes_ += bytes;
    }

    /// For a view that gives values and no addresses. A layout has one kind or the other.
    void add_value(const void *value, std::size_t bytes)
    {
        const auto *first = static_cast<const std::byte *>(value);
        values_.insert(values_.end(), first, first + bytes);
    }

    [[nodiscard]] std::vector<std::byte> pack() const
    {
        std::vector<std::byte> packed = values_;
        packed.reserve(bytes_);
        for (const run &each : runs_)
            packed.insert(packed.end(), each.first, each.first + each.bytes);
        return packed;
    }

    void unpack(const std::byte *packed) const noexcept
    {
        for (const run &each : runs_) {
            std::memcpy(each.first, packed, each.bytes);
            packed += each.bytes;
        }
    }

private:
    struct run {
        std::byte *first;
        std::size_t bytes;
    };

    std::vector<run> runs_;
    std::size_t bytes_ = 0;
    std::vector<std::byte> values_;
};

/// Null stands for elements that are adjacent from data() on.
using shared_layout = std::shared_ptr<const layout>;

// Views that have strides

struct dimension {
    std::ptrdiff_t extent, stride;
};

/// The first dimension varies fastest.
template <class Element>
shared_layout strided_layout(const Element *first, std::size_t count,
                             const std::vector<dimension> &dimensions)
{
    auto places = std::make_shared<layout>();
    std::vector<std::ptrdiff_t> index(dimensions.size());
    std::ptrdiff_t offset = 0;
    for (std::size_t i = 0; i < count; i++) {
        places->add(first + offset, sizeof(Element));
        for (std::size_t d = 0; d < dimensions.size(); d++) {
            offset += dimensions[d].stride;
            if (++index[d] < dimensions[d].extent)
                break;
            offset -= index[d] * dimensions[d].stride;
            index[d] = 0;
        }
    }
    return places;
}

template <class Extent, class Stride> dimension dimension_of(Extent extent, Stride stride)
{
    return {static_cast<std::ptrdiff_t>(extent), static_cast<std::ptrdiff_t>(stride)};
}

template <class T>
using inner_and_outer_of =
    decltype(dimension_of(std::declval<T &>().innerSize(), std::declval<T &>().innerStride()),
             dimension_of(std::declval<T &>().outerSize(), std::declval<T &>().outerStride()));

template <class T> shared_layout layout_by_inner_and_outer(T &values)
{
    const dimension inner = dimension_of(values.innerSize(), values.innerStride());
    const dimension outer = dimension_of(values.outerSize(), values.outerStride());
    if ((inner.extent <= 1 || inner.stride == 1) &&
        (outer.extent <= 1 || outer.stride == inner.extent))
        return nullptr;
    return strided_layout(first_of(values), count_of(values), {inner, outer});
}

template <class T> using rank_call_of = decltype(+std::declval<T &>().rank());
template <class T> using rank_constant_of = std::integral_constant<std::size_t, T::rank>;
template <class T>
using dimensions_of =
    decltype(dimension_of(std::declval<T &>().extent(0), std::declval<T &>().stride(0)));

template <class T> auto rank_of(T &values)
{
    if constexpr (has<rank_call_of, T>)
        return values.rank();
    else
        return rank_constant_of<T>::value;
}

/// The elements go in storage order, as those of a contiguous array of any layout do.
template <class T> shared_layout layout_by_dimensions(T &values)
{
    const auto rank = rank_of(values);
    const auto for_each_dimension = [&](auto visit) {
        for (plain<decltype(rank)> r = 0; r != rank; r++)
            visit(dimension_of(values.extent(r), values.stride(r)));
    };
    // In a contiguous array, each stride is the product of the extents with smaller strides.
    std::ptrdiff_t count = 1, adjacent = 1;
    for_each_dimension([&](dimension outer) {
        count *= outer.extent;
        for_each_dimension([&](dimension d) { adjacent *= d.stride == adjacent ? d.extent : 1; });
    });
    // With another count, size() is that of the storage.
    if (adjacent == count || static_cast<std::size_t>(count) != count_of(values))
        return nullptr;
    std::vector<dimension> dimensions;
    for_each_dimension([&](dimension d) { dimensions.push_back(d); });
    std::sort(dimensions.begin(), dimensions.end(),
              [](dimension a, dimension b) { return std::abs(a.stride) < std::abs(b.stride); });
    return strided_layout(first_of(values), count_of(values), dimensions);
}

// Views that give their elements

/// Whether an access gives one of T's elements. That of a table may give a whole row.
template <template <class> class Access, class T, class = void>
inline constexpr bool gives_element = false;
template <template <class> class Access, class T>
inline constexpr bool gives_element<Access, T, std::void_t<Access<T>>> =
    std::is_same_v<plain<Access<T>>, element_of<T>>;

template <template <class> class Access, class T, class = void>
inline constexpr bool gives_address = false;
template <template <class> class Access, class T>
inline constexpr bool gives_address<Access, T, std::void_t<Access<T>>> =
    (gives_element<Access, T> && std::is_lvalue_reference_v<Access<T>>);

template <class T> using index_of = plain<size_of<T>>;
template <class T> using subscript_of = decltype(std::declval<T &>()[index_of<T>()]);
template <class T> using call_of = decltype(std::declval<T &>()(index_of<T>()));
template <class T> using rows_of = plain<decltype(+std::declval<T &>().rows())>;
template <class T> using cols_of = plain<decltype(+std::declval<T &>().cols())>;
template <class T> using entry_of = decltype(std::declval<T &>()(rows_of<T>(), cols_of<T>()));
template <class T> using iterated_of = decltype(*std::declval<begin_of<T> &>());
template <class T> using shape_of = decltype(std::declval<T &>().shape());
template <class T> using extents_of = decltype(std::declval<T &>().dimensions());

/// A table may declare [i] and refuse it only once it is compiled, as Eigen::Tensor does.
template <class T>
inline constexpr bool is_table = has<rows_of, T> || has<shape_of, T> || has<extents_of, T>;

/// `walk(visit)` visits each element in order.
template <class T, class Walk> shared_layout layout_by_addresses(T &values, Walk walk)
{
    const auto *first = first_of(values);
    const std::size_t count = count_of(values);
    std::size_t seen = 0;
    bool adjacent = true;
    walk([&](const auto &element) {
        // Without a branch, the compiler can see through a contiguous container and drop the loop.
        adjacent &= reinterpret_cast<std::uintptr_t>(std::addressof(element)) ==
                    reinterpret_cast<std::uintptr_t>(first) + seen * sizeof element;
        seen++;
    });
    // With another count, size() is that of the storage.
    if (adjacent || seen != count)
        return nullptr;
    if constexpr (is_table<T> && has<begin_of, T>) {
        // A contiguous table goes in storage order, whatever order its iterators have.
        adjacent = true;
        walk([&](const auto &element) {
            const std::less<const void *> before;
            const void *place = std::addressof(element);
            adjacent = adjacent && !before(place, first) && before(place, first + count);
        });
        if (adjacent)
            return nullptr;
    }
    auto places = std::make_shared<layout>();
    walk([&](const auto &element) { places->add(std::addressof(element), sizeof element); });
    return places;
}

/// For a view that returns its elements by value. Only the values can show where they are not.
template <bool Written, class T, class Walk> shared_layout layout_by_values(T &values, Walk walk)
{
    using element = element_of<T>;
    const element *first = first_of(values);
    const std::size_t count = count_of(values);
    std::size_t seen = 0;
    bool adjacent = true;
    walk([&](const element &value) {
        const void *given = std::addressof(value);
        adjacent = adjacent && seen < count && std::memcmp(given, first + seen, sizeof value) == 0;
        seen++;
    });
    if (adjacent || seen != count)
        return nullptr;
    if constexpr (Written) {
        // Equal values of any other type may differ in their padding.
        if (std::has_unique_object_representations_v<element> || std::is_same_v<element, float> ||
            std::is_same_v<element, double>)
            refuse(MPI_ERR_BUFFER, "buffer",
                   "the view's elements are not adjacent and it gives no references to them, so "
                   "they cannot be written");
        return nullptr;
    } else {
        auto copied = std::make_shared<layout>();
        walk([&](const element &value) { copied->add_value(std::addressof(value), sizeof value); });
        return copied;
    }
}

template <class T> shared_layout layout_by_entries(T &values)
{
    const rows_of<T> rows = values.rows();
    const cols_of<T> cols = values.cols();
    const auto at = [&](std::size_t row, std::size_t column) {
        return std::addressof(
            values(static_cast<rows_of<T>>(row), static_cast<cols_of<T>>(column)));
    };
    const auto height = static_cast<std::size_t>(rows), width = static_cast<std::size_t>(cols);
    // Packed storage has fewer elements, and indices that do not count from 0 start elsewhere.
    if (height * width != count_of(values) || at(0, 0) != first_of(values))
        return nullptr;
    const bool by_columns = height > 1 && width > 1 && std::less<>()(at(1, 0), at(0, 1));
    return layout_by_addresses(values, [&](auto visit) {
        for (std::size_t outer = 0; outer < (by_columns ? width : height); outer++)
            for (std::size_t inner = 0; inner < (by_columns ? height : width); inner++)
                visit(by_columns ? *at(inner, outer) : *at(outer, inner));
    });
}

template <bool Written, class T> shared_layout layout_by_iterators(T &values)
{
    const auto walk = [&](auto visit) {
        for (auto &&element : values)
            visit(element);
    };
    if constexpr (gives_address<iterated_of, T>)
        return layout_by_addresses(values, walk);
    else
        return layout_by_values<Written>(values, walk);
}

template <bool Written, class T, class At> shared_layout layout_by_index(T &values, At at)
{
    using index = index_of<T>;
    const auto walk = [&](auto visit) {
        for (index i = 0, count = std::size(values); i != count; i++)
            visit(at(i));
    };
    if constexpr (std::is_lvalue_reference_v<decltype(at(index()))>) {
        // A contiguous container may count from 1, or have ghost cells before index 0.
        const auto *zeroth = std::addressof(at(index()));
        if (zeroth != first_of(values) && std::addressof(at(index(1))) == zeroth + 1)
            return nullptr;
        return layout_by_addresses(values, walk);
    } else {
        return layout_by_values<Written>(values, walk);
    }
}

template <class T> using stride_call_of = decltype(+std::declval<T &>().stride());
template <class T> using stride_field_of = decltype(+std::declval<T &>().stride);
template <class T> using width_of = decltype(+std::declval<T &>().width());

/// The stride of a table may be the distance between its rows or columns, in elements or bytes.
template <class T> void require_no_gaps(T &values, long long stride)
{
    const auto spans = [&](auto extent) {
        const auto elements = static_cast<long long>(extent);
        return stride == elements ||
               stride == elements * static_cast<long long>(sizeof(element_of<T>));
    };
    bool adjacent = stride == 1;
    if constexpr (has<rows_of, T> && has<cols_of, T>)
        adjacent = adjacent || spans(values.rows()) || spans(values.cols());
    if constexpr (has<width_of, T>)
        adjacent = adjacent || spans(values.width());
    if (!adjacent)
        refuse(MPI_ERR_BUFFER, "buffer", "the view's stride is ", stride,
               ", but it has no iterators or operator[] to say where its elements are. If they "
               "are adjacent, pass {view.data(), view.size()}");
}

/// The adaptors of std::views have this.
template <class T> using base_of = begin_of<decltype(std::declval<T>().base())>;

/// A single value travels as its bytes, which is of no use for a view.
template <class T> void require_own_elements([[maybe_unused]] T &value)
{
    static_assert(!has<inner_size_of, T>, "this Eigen expression has no data(): call eval() on it");
    static_assert(!(has<begin_of, T> && has<base_of, T>),
                  "this view has no data(): copy its elements to a std::vector");
    if constexpr (std::is_trivially_copyable_v<T> && has<iterated_of, T> && has<end_of, T>) {
        if constexpr (std::is_lvalue_reference_v<iterated_of<T>>) {
            const auto first = std::begin(value);
            if (!(first != std::end(value)))
                return;
            const std::less<const void *> before;
            const void *place = std::addressof(*first);
            if (before(place, std::addressof(value)) || !before(place, std::addressof(value) + 1))
                refuse(MPI_ERR_BUFFER, "buffer",
                       "the view has no data() and size(): copy its elements to a std::vector");
        }
    }
}

template <class T> inline constexpr bool is_std_contiguous = false;
template <class... Ts> inline constexpr bool is_std_contiguous<std::vector<Ts...>> = true;
template <class... Ts> inline constexpr bool is_std_contiguous<std::basic_string<Ts...>> = true;

/// Whether the type of T's iterators says that its elements are adjacent.
template <class T> constexpr bool has_contiguous_iterators()
{
    if constexpr (!has<begin_of, T>)
        return false;
    else
#ifdef __cpp_lib_ranges
        return std::contiguous_iterator<begin_of<T>>;
#else
        return std::is_pointer_v<begin_of<T>> || is_std_contiguous<plain<T>>;
#endif
}

template <bool Written, class T> shared_layout layout_of_sequence([[maybe_unused]] T &values)
{
    // A container that owns its elements may check an index, and count from 1.
    constexpr bool owns_nothing = std::is_trivially_destructible_v<T>;
    if constexpr (has<end_of, T> && gives_element<iterated_of, T>)
        return layout_by_iterators<Written>(values);
    else if constexpr (!is_table<T> && (gives_address<subscript_of, T> ||
                                        (owns_nothing && gives_element<subscript_of, T>)))
        return layout_by_index<Written>(values,
                                        [&](index_of<T> i) -> decltype(auto) { return values[i]; });
    else if constexpr (!is_table<T> && owns_nothing && gives_element<call_of, T>)
        return layout_by_index<Written>(values,
                                        [&](index_of<T> i) -> decltype(auto) { return values(i); });
    else {
        if constexpr (has<stride_call_of, T>)
            require_no_gaps(values, static_cast<long long>(values.stride()));
        else if constexpr (has<stride_field_of, T>)
            require_no_gaps(values, static_cast<long long>(values.stride));
        return nullptr;
    }
}

/// Where the elements of a value, container or view are. `Written` says that a call writes them.
template <bool Written, class T> shared_layout layout_of([[maybe_unused]] T &values)
{
    if constexpr (!is_range<T>) {
        require_own_elements(values);
        return nullptr;
    } else if constexpr (has<inner_and_outer_of, T>) {
        return layout_by_inner_and_outer(values);
    } else if constexpr (has<dimensions_of, T> &&
                         (has<rank_call_of, T> || has<rank_constant_of, T>)) {
        return layout_by_dimensions(values);
    } else if constexpr (has_contiguous_iterators<T>()) {
        return nullptr;
    } else if constexpr (std::is_trivially_destructible_v<T> && gives_address<entry_of, T>) {
        return count_of(values) > 1 ? layout_by_entries(values) : nullptr;
    } else {
        return count_of(values) > 1 ? layout_of_sequence<Written>(values) : nullptr;
    }
}

} // namespace lwgrp::detail

#endif
