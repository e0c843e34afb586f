// Pending operations, and the calls that complete them.
#ifndef LWGRP_CXX_REQUEST_HPP
#define LWGRP_CXX_REQUEST_HPP

#include "attachments.hpp"
#include "unwinding.hpp"

#include <cstdio>
#include <exception>
#include <optional>
#include <tuple>

namespace lwgrp
{

/// What a receive or a probe found.
class status
{
public:
    /// MPI's empty status.
    status() noexcept
    {
        status_.MPI_SOURCE = MPI_ANY_SOURCE;
        status_.MPI_TAG = MPI_ANY_TAG;
    }

    [[nodiscard]] int source() const noexcept
    {
        return status_.MPI_SOURCE;
    }

    [[nodiscard]] int tag() const noexcept
    {
        return status_.MPI_TAG;
    }

    /// How many elements of type T the message has, or MPI_UNDEFINED if not a whole number.
    template <class T> [[nodiscard]] MPI_Count count() const
    {
        MPI_Count bytes = 0, each = 0;
        MPI_Get_elements_x(&status_, MPI_BYTE, &bytes);
        MPI_Type_size_x(datatype<T>(), &each);
        return each > 0 && bytes % each == 0 ? bytes / each : MPI_UNDEFINED;
    }

    [[nodiscard]] bool cancelled() const
    {
        int flag = 0;
        MPI_Test_cancelled(&status_, &flag);
        return flag != 0;
    }

    [[nodiscard]] const MPI_Status *native_handle() const noexcept
    {
        return &status_;
    }

    [[nodiscard]] MPI_Status *native_handle() noexcept
    {
        return &status_;
    }

private:
    MPI_Status status_{};
};

namespace detail
{
class collectives;
template <class Requests, class Complete> void with_handles(Requests &requests, Complete complete);
} // namespace detail

/// A pending operation. It can be moved, but not copied.
class request
{
public:
    request() = default;

    /// A null request that keeps `owned` alive for the operation that is then started on it.
    explicit request(std::shared_ptr<void> owned) : owned_(std::move(owned))
    {
    }

    request(request &&other) noexcept : exceptions_at_start_(other.exceptions_at_start_)
    {
        swap(other);
    }

    /// Completes the operation that this request had before, as the destructor does.
    request &operator=(request &&other) noexcept
    {
        request(std::move(other)).swap(*this);
        return *this;
    }

    /// Cancels a receive, and waits. So the operation never outlives buffers declared before it.
    ///
    /// If an exception is the cause, the other members may never take part. So it then waits only
    /// as long as set_unwinding_timeout() says, and abandons the operation.
    [[gnu::always_inline]] ~request()
    {
        if (handle_ != LWGRP_REQUEST_NULL)
            end_pending();
    }

    /// Take over one of the program's non-persistent MPI requests, which becomes null.
    [[nodiscard]] static request adopt(MPI_Request &mpi_request)
    {
        request adopted;
        adopted.status_ = std::make_unique<lwgrp::status>();
        detail::check(
            lwgrp_request_adopt(&mpi_request, adopted.status_->native_handle(), &adopted.handle_));
        return adopted;
    }

    /// Start a persistent request that is inactive.
    void start()
    {
        if (lwgrp_request_state_of(handle_) == LWGRP_INACTIVE)
            attached_.restart();
        detail::check(lwgrp_start(&handle_));
        finished_ = false;
    }

    /// Wait for the operation, and return its status.
    lwgrp::status wait()
    {
        const int code = lwgrp_wait(&handle_);
        settle();
        detail::check(code);
        return status();
    }

    /// Complete the operation if it has finished, and say whether it had.
    bool test()
    {
        int flag = 0;
        const int code = lwgrp_test(&handle_, &flag);
        settle();
        detail::check(code);
        return flag != 0;
    }

    /// Say whether the operation has finished. If so, its buffers and status() are final, but the
    /// request must still be completed.
    [[nodiscard]] bool done()
    {
        int flag = 0;
        detail::check(lwgrp_request_done(handle_, &flag));
        if (flag != 0)
            finish();
        return flag != 0;
    }

    /// Let a send, a receive or an adopted request go on with nobody to complete it, and become
    /// null. Its buffer must live until the operation has finished.
    void free()
    {
        if (*this && kind_ != kind::other && !attached_.empty() && !finished_)
            hand_attachments_over();
        detail::check(lwgrp_request_free(&handle_));
        *this = request();
    }

    /// Take back a receive, unless a message has matched it. A send is never taken back. The
    /// request must still be completed.
    void cancel()
    {
        detail::check(lwgrp_cancel(&handle_));
    }

    /// Give up the operation without waiting for other members, and become null.
    void abandon() noexcept
    {
        lwgrp_request_abandon(&handle_);
        settle();
    }

    /// The status of a receive or an adopted request that has finished. Otherwise it is empty.
    [[nodiscard]] lwgrp::status status() const
    {
        return status_ && finished_ ? *status_ : lwgrp::status();
    }

    /// True until the operation has been completed.
    explicit operator bool() const noexcept
    {
        return handle_ != LWGRP_REQUEST_NULL;
    }

    [[nodiscard]] lwgrp_request *native_handle() noexcept
    {
        return &handle_;
    }

    void swap(request &other) noexcept
    {
        std::swap(handle_, other.handle_);
        std::swap(kind_, other.kind_);
        std::swap(finished_, other.finished_);
        std::swap(exceptions_at_start_, other.exceptions_at_start_);
        owned_.swap(other.owned_);
        status_.swap(other.status_);
        attached_.swap(other.attached_);
    }

protected:
    [[nodiscard]] void *owned() const noexcept
    {
        return owned_.get();
    }

private:
    friend class comm;
    friend class message;
    friend class detail::collectives;
    template <class Requests, class Complete>
    friend void detail::with_handles(Requests &requests, Complete complete);

    enum class kind : unsigned char { other, send, receive };

    explicit request(kind of)
        : kind_(of), status_(of == kind::receive ? std::make_unique<lwgrp::status>() : nullptr)
    {
    }

    [[gnu::noinline]] void end_pending() noexcept
    {
        if (kind_ == kind::receive)
            lwgrp_cancel(&handle_);
        const bool unwinding = std::uncaught_exceptions() > exceptions_at_start_;
        if ((unwinding ? detail::wait_or_abandon(handle_) : lwgrp_wait(&handle_)) != LWGRP_SUCCESS)
            std::fprintf(stderr, "lwgrp::request was destroyed with an error: %s\n",
                         lwgrp_last_error());
        settle();
        if (*this)
            lwgrp_request_free(&handle_); // it is persistent
    }

    /// The copy of a view must live until a freed operation has finished, and then go back.
    void hand_attachments_over()
    {
        static const lwgrp_request_hooks hooks = {
            nullptr, nullptr, [](void *kept, int error) {
                const std::unique_ptr<detail::attachments> owner(
                    static_cast<detail::attachments *>(kept));
                owner->finish();
                if (error != LWGRP_SUCCESS)
                    std::fprintf(stderr, "lwgrp::request was freed, and has failed: %s\n",
                                 lwgrp_last_error());
            }};
        auto *kept = new detail::attachments;
        kept->swap(attached_);
        lwgrp_request_set_hooks(handle_, &hooks, kept);
    }

    /// The results go back to the views once in each run.
    void finish() noexcept
    {
        if (!std::exchange(finished_, true))
            attached_.finish();
    }

    /// Follows each call that may have completed the operation.
    void settle() noexcept
    {
        if (!*this || lwgrp_request_state_of(handle_) == LWGRP_INACTIVE)
            finish();
        if (!*this && !attached_.empty())
            attached_.release();
    }

    lwgrp_request handle_ = LWGRP_REQUEST_NULL;
    kind kind_ = kind::other;
    bool finished_ = false; // or it is persistent, and has not been started
    int exceptions_at_start_ = std::uncaught_exceptions();
    std::shared_ptr<void> owned_;
    std::unique_ptr<lwgrp::status> status_;
    detail::attachments attached_;
};

/// A pending operation that makes a T.
template <class T> class future : public request
{
public:
    future() = default;

    /// Wait for the operation, and take its result.
    T get()
    {
        if (owned() == nullptr)
            detail::refuse(MPI_ERR_REQUEST, "future::get", "the future has no result to give");
        future taken = std::move(*this);
        taken.wait();
        return std::move(taken.result());
    }

private:
    friend class comm;

    explicit future(std::shared_ptr<T> result) : request(std::move(result))
    {
    }

    T &result()
    {
        return *static_cast<T *>(owned());
    }
};

namespace detail
{

template <class... Arrays> std::shared_ptr<void> keep(const Arrays &...arrays)
{
    return std::make_shared<std::tuple<Arrays...>>(arrays...);
}

/// Call `complete` with the handles of a container's requests as one array.
template <class Requests, class Complete> void with_handles(Requests &requests, Complete complete)
{
    std::vector<lwgrp_request> handles;
    if constexpr (has<size_of, Requests>)
        handles.reserve(std::size(requests));
    for (request &each : requests)
        handles.push_back(*each.native_handle());
    const int code = complete(length("wait", handles.size()), handles.data());
    auto handle = handles.begin();
    for (request &each : requests) {
        *each.native_handle() = *handle++;
        each.settle();
    }
    check(code);
}

template <class Requests, class Function>
std::optional<std::size_t> complete_any(Requests &requests, Function function)
{
    int index = MPI_UNDEFINED;
    with_handles(requests,
                 [&](int n, lwgrp_request *handles) { return function(n, handles, &index); });
    if (index == MPI_UNDEFINED)
        return std::nullopt;
    return static_cast<std::size_t>(index);
}

template <class Requests, class Function>
std::vector<std::size_t> complete_some(Requests &requests, Function function)
{
    std::vector<int> indices;
    int count = 0;
    with_handles(requests, [&](int n, lwgrp_request *handles) {
        indices.resize(static_cast<std::size_t>(n));
        return function(n, handles, &count, indices.data());
    });
    return {indices.begin(), indices.begin() + (count == MPI_UNDEFINED ? 0 : count)};
}

} // namespace detail

/// Start all the persistent requests in a container.
template <class Requests> void start_all(Requests &&requests)
{
    for (request &each : requests)
        each.start();
}

/// Wait for all the requests in a container.
template <class Requests> void wait_all(Requests &&requests)
{
    detail::with_handles(requests, lwgrp_waitall);
}

/// Complete all the requests if all have finished, and otherwise none.
template <class Requests> bool test_all(Requests &&requests)
{
    int flag = 0;
    detail::with_handles(
        requests, [&](int n, lwgrp_request *handles) { return lwgrp_testall(n, handles, &flag); });
    return flag != 0;
}

/// Wait for one request, and return its place. There is none if all are null.
template <class Requests> std::optional<std::size_t> wait_any(Requests &&requests)
{
    return detail::complete_any(requests, lwgrp_waitany);
}

/// Complete one request if any has finished, and return its place.
template <class Requests> std::optional<std::size_t> test_any(Requests &&requests)
{
    int flag = 0;
    return detail::complete_any(requests, [&](int n, lwgrp_request *handles, int *index) {
        return lwgrp_testany(n, handles, index, &flag);
    });
}

/// Wait for at least one request, unless all are null. Returns the places of those completed.
template <class Requests> std::vector<std::size_t> wait_some(Requests &&requests)
{
    return detail::complete_some(requests, lwgrp_waitsome);
}

/// Complete the requests that have finished, and return their places.
template <class Requests> std::vector<std::size_t> test_some(Requests &&requests)
{
    return detail::complete_some(requests, lwgrp_testsome);
}

/// MPI_Waitall on a container or view of MPI_Request, with lwgrp's operations advancing.
template <class Requests>
void wait_mpi(Requests &&requests, MPI_Status *statuses = MPI_STATUSES_IGNORE)
{
    const int count = detail::length("wait_mpi", detail::count_of(requests));
    detail::attachments attached;
    MPI_Request *first =
        attached.adjacent(detail::first_of(requests), detail::layout_of<true>(requests));
    attached.finish_after(lwgrp_wait_mpi(count, first, statuses));
}

/// Advance all pending operations as far as they go without waiting.
inline void progress()
{
    detail::check(lwgrp_progress());
}

/// Start or stop the thread that advances pending operations.
inline void progress_thread(bool on)
{
    detail::check(lwgrp_progress_thread(on ? 1 : 0));
}

} // namespace lwgrp

#endif
