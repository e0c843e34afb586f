// What a matched probe finds, and receives that return their value.
#ifndef LWGRP_CXX_MESSAGE_HPP
#define LWGRP_CXX_MESSAGE_HPP

#include "request.hpp"
#include "results.hpp"

namespace lwgrp
{
namespace detail
{

/// Give a container the length of the message that a probe has found.
template <class T> void resize_for(const status &found, T &values)
{
    const MPI_Count count = found.count<element_of<T>>();
    if (count == MPI_UNDEFINED)
        refuse(MPI_ERR_TYPE, "recv", "the message of ", found.count<std::byte>(),
               " bytes is not a whole number of elements");
    resize("recv", values, count);
}

template <class T> void check_filled(const status &got, const T &values)
{
    if (got.source() != MPI_PROC_NULL &&
        got.count<element_of<T>>() != static_cast<MPI_Count>(count_of(values)))
        refuse(MPI_ERR_COUNT, "recv", "the message has only ", got.count<std::byte>(),
               " bytes, which do not fill the value");
}

} // namespace detail

/// A message that no other probe or receive can take. It can be moved, but not copied.
class message
{
public:
    /// The null message.
    message() = default;

    message(message &&other) noexcept
    {
        swap(other);
    }

    /// Discards the message that this object had before, as the destructor does.
    message &operator=(message &&other) noexcept
    {
        message(std::move(other)).swap(*this);
        return *this;
    }

    /// Receives and discards a message that is still there, since its sender may be waiting.
    ~message()
    {
        if (handle_ != LWGRP_MESSAGE_NULL)
            discard();
    }

    /// Receive the message, and become null.
    lwgrp::status recv(const buffer &buf)
    {
        lwgrp::status got;
        detail::attachments attached;
        attached.finish_after(lwgrp_mrecv(attached.adjacent(buf), buf.count(), buf.type(), &handle_,
                                          got.native_handle()));
        return got;
    }

    /// Receive one value, or a container such as std::vector that takes the message's length.
    template <class T> [[nodiscard]] T recv()
    {
        T values{};
        if constexpr (detail::is_resizable<T>)
            if (*this)
                detail::resize_for(status_, values);
        detail::check_filled(recv(values), values);
        return values;
    }

    [[nodiscard]] request irecv(const buffer &buf)
    {
        request started(request::kind::receive);
        detail::check(lwgrp_imrecv(started.attached_.adjacent(buf), buf.count(), buf.type(),
                                   &handle_, started.status_->native_handle(),
                                   started.native_handle()));
        return started;
    }

    /// What the probe found: the source, the tag and the length.
    [[nodiscard]] const lwgrp::status &status() const noexcept
    {
        return status_;
    }

    /// True until the message has been received.
    explicit operator bool() const noexcept
    {
        return handle_ != LWGRP_MESSAGE_NULL;
    }

    [[nodiscard]] lwgrp_message *native_handle() noexcept
    {
        return &handle_;
    }

    void swap(message &other) noexcept
    {
        std::swap(handle_, other.handle_);
        std::swap(status_, other.status_);
    }

private:
    friend class comm;

    [[gnu::cold, gnu::noinline]] void discard() noexcept
    {
        int finalized = 0;
        MPI_Finalized(&finalized);
        try {
            if (finalized == 0)
                (void)recv<std::vector<std::byte>>();
        } catch (const std::exception &failure) {
            std::fprintf(stderr, "lwgrp::message was destroyed with an error: %s\n",
                         failure.what());
        }
    }

    lwgrp_message handle_ = LWGRP_MESSAGE_NULL;
    lwgrp::status status_;
};

} // namespace lwgrp

#endif
