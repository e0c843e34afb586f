// Tells ranges from single values, and finds their first element and their number of elements.
#ifndef LWGRP_CXX_RANGE_HPP
#define LWGRP_CXX_RANGE_HPP

#include <initializer_list>
#include <iterator>
#include <memory>
#include <type_traits>

namespace lwgrp::detail
{

template <class T> using plain = std::remove_cv_t<std::remove_reference_t<T>>;

/// Whether the expression that `Use` names compiles for T.
template <template <class> class Use, class T, class = void> inline constexpr bool has = false;
template <template <class> class Use, class T>
inline constexpr bool has<Use, T, std::void_t<Use<T>>> = true;

template <class T> using data_of = decltype(std::data(std::declval<T &>()));
template <class T> using size_of = decltype(std::size(std::declval<T &>()));
template <class T> using begin_of = decltype(std::begin(std::declval<T &>()));
template <class T> using end_of = decltype(std::end(std::declval<T &>()));
/// What std::mdspan has in place of data().
template <class T> using data_handle_of = decltype(&*std::declval<T &>().data_handle());
/// Eigen's matrices, views and expressions have this.
template <class T> using inner_size_of = decltype(std::declval<T &>().innerSize());
/// Of those, only the ones that own their elements have this.
template <class T> using keeping_resize_of = decltype(std::declval<T &>().conservativeResize(0, 0));

/// Whether T is a container, an array or a view that gives an address and a number of elements.
template <class T>
inline constexpr bool is_range = has<size_of, T> && (has<data_of, T> || has<data_handle_of, T>);

template <class T> constexpr bool refers_elsewhere()
{
    if constexpr (!has<data_of, const T>)
        return has<data_handle_of, T>;
    else if constexpr (has<inner_size_of, T>)
        // A read-only Eigen::Ref may own a copy.
        return !has<keeping_resize_of, T> && !std::is_const_v<std::remove_pointer_t<data_of<T>>>;
    else
        return std::is_trivially_copyable_v<T> && std::is_same_v<data_of<T>, data_of<const T>>;
}

/// Whether T is a range that refers to elements elsewhere, as std::span does. Making most such
/// ranges const leaves their elements as they are.
template <class T> inline constexpr bool is_view = refers_elsewhere<T>();
template <class T> inline constexpr bool is_view<std::initializer_list<T>> = false;

/// A single value counts as a range of one.
template <class T> auto *first_of(T &values)
{
    if constexpr (!is_range<T>)
        return std::addressof(values);
    else if constexpr (has<data_of, T>)
        return std::data(values);
    else
        return values.data_handle();
}

class any_buffer;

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

} // namespace lwgrp::detail

#endif
