// How long a request waits when an exception destroys it.
//
// If all members have started the operation, it ends soon and the group stays usable. If some never
// will, a wait would keep the exception from its handler. Only time tells the two apart.
#ifndef LWGRP_CXX_UNWINDING_HPP
#define LWGRP_CXX_UNWINDING_HPP

#include "error.hpp"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <optional>

namespace lwgrp
{
namespace detail
{

inline std::atomic<double> unwinding_seconds{2};

/// lwgrp_wait(), except that it abandons the operation if the time runs out.
inline int wait_or_abandon(lwgrp_request &request) noexcept
{
    using clock = std::chrono::steady_clock;
    // One exception may destroy thousands of requests. After one has been abandoned, those that
    // follow it closely are only tested.
    thread_local std::optional<clock::time_point> last_timeout;
    const std::chrono::duration<double> timeout(unwinding_seconds.load());
    const clock::time_point start = clock::now();
    const bool waits = !last_timeout || start - *last_timeout > std::chrono::milliseconds(100);
    int code = LWGRP_SUCCESS, done = 0;
    do
        code = lwgrp_test(&request, &done);
    while (code == LWGRP_SUCCESS && done == 0 && waits && clock::now() - start < timeout);
    if (done == 0) {
        if (waits)
            std::fputs("lwgrp::request was destroyed by an exception, and abandons an operation "
                       "that the other members have not completed\n",
                       stderr);
        lwgrp_request_abandon(&request);
        last_timeout = clock::now();
    }
    return code;
}

} // namespace detail

/// Set how long a request that an exception destroys waits for its operation, in all threads. It is
/// 2 seconds at first, and may be infinite.
inline void set_unwinding_timeout(std::chrono::duration<double> timeout)
{
    if (!(timeout.count() >= 0))
        detail::refuse(MPI_ERR_ARG, "set_unwinding_timeout", "the time must be 0 or more");
    detail::unwinding_seconds = timeout.count();
}

} // namespace lwgrp

#endif
