// Errors as exceptions.
#ifndef LWGRP_CXX_ERROR_HPP
#define LWGRP_CXX_ERROR_HPP

#include "../../lwgrp.h"

#include <climits>
#include <stdexcept>
#include <string>

namespace lwgrp
{

/// An error that a call returned, or a buffer that does not fit its call.
class error : public std::runtime_error
{
public:
    error(int code, const std::string &message) : std::runtime_error(message), code_(code)
    {
    }

    /// The MPI error class, such as MPI_ERR_ROOT.
    [[nodiscard]] int code() const noexcept
    {
        return code_;
    }

private:
    int code_;
};

namespace detail
{

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_last_error(int code)
{
    throw error(code, lwgrp_last_error());
}

/// Follows each call of the library.
inline void check(int code)
{
    if (code != LWGRP_SUCCESS)
        throw_last_error(code);
}

inline void append(std::string &text, const char *part)
{
    text += part;
}

inline void append(std::string &text, long long number)
{
    text += std::to_string(number);
}

/// Throw an error whose message is made of strings and integers.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(int code, const char *function, Parts... parts)
{
    std::string text = std::string("lwgrp::") + function + ": ";
    (append(text, parts), ...);
    throw error(code, text);
}

/// The library's lists have an int for their length.
inline int length(const char *function, std::size_t size)
{
    if (size > INT_MAX)
        refuse(MPI_ERR_COUNT, function, "the list has more than ", INT_MAX, " elements");
    return static_cast<int>(size);
}

inline const char *c_string(const char *function, const std::string &text)
{
    if (text.find('\0') != std::string::npos)
        refuse(MPI_ERR_ARG, function, "the string holds a null character");
    return text.c_str();
}

} // namespace detail
} // namespace lwgrp

#endif
