// The ownership of a group.
#ifndef LWGRP_CXX_HANDLE_HPP
#define LWGRP_CXX_HANDLE_HPP

#include "error.hpp"

#include <utility>

namespace lwgrp::detail
{

/// The base of lwgrp::comm. Copies share the group, and a handle that was moved from is null.
class handle
{
public:
    handle() noexcept
    {
        free();
    }

    handle(const handle &other)
    {
        // A reduction's function may copy a handle, and must not test requests as check() does.
        if (const int code = lwgrp_comm_copy(&other.group_, &group_); code != LWGRP_SUCCESS)
            throw_last_error(code);
    }

    handle(handle &&other) noexcept : handle()
    {
        std::swap(group_, other.group_);
    }

    handle &operator=(const handle &other)
    {
        return *this = handle(other);
    }

    handle &operator=(handle &&other) noexcept
    {
        handle taken(std::move(other));
        std::swap(group_, taken.group_);
        return *this;
    }

    /// Let go of the group now, and become null. Local.
    void free() noexcept
    {
        lwgrp_comm_free(&group_);
    }

    /// The caller's rank, or -1 in the null group.
    [[nodiscard]] int rank() const noexcept
    {
        return group_.ring.group_rank;
    }

    /// The number of members, or 0 in the null group.
    [[nodiscard]] int size() const noexcept
    {
        return group_.ring.group_size;
    }

    /// False for the null group.
    explicit operator bool() const noexcept
    {
        return size() > 0;
    }

    /// The handle for the C functions. It still belongs to this object.
    [[nodiscard]] const lwgrp_comm *native_handle() const noexcept
    {
        return &group_;
    }

    [[nodiscard]] lwgrp_comm *native_handle() noexcept
    {
        return &group_;
    }

    ~handle()
    {
        free();
    }

private:
    lwgrp_comm group_{};
};

} // namespace lwgrp::detail

#endif
