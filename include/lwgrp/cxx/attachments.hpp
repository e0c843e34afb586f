// What an operation needs only while it runs, such as a contiguous copy of a view.
#ifndef LWGRP_CXX_ATTACHMENTS_HPP
#define LWGRP_CXX_ATTACHMENTS_HPP

#include "buffer.hpp"

#include <algorithm>

namespace lwgrp::detail
{

class attachment
{
public:
    attachment() = default;
    attachment(const attachment &) = delete;
    attachment &operator=(const attachment &) = delete;
    virtual ~attachment() = default;

    /// A persistent operation starts again.
    virtual void restart()
    {
    }

    /// The operation has completed, with or without an error.
    virtual void finish() noexcept
    {
    }

private:
    friend class attachments;

    attachment *next_ = nullptr;
};

/// A view's elements, adjacent. What a call leaves unwritten goes back to the view as it was.
class packed_copy final : public attachment
{
public:
    packed_copy(shared_layout places, bool written)
        : places_(std::move(places)), packed_(places_->pack()), written_(written)
    {
    }

    [[nodiscard]] void *data() noexcept
    {
        return packed_.data();
    }

    void restart() override
    {
        const std::vector<std::byte> fresh = places_->pack();
        std::copy(fresh.begin(), fresh.end(), packed_.begin());
    }

    void finish() noexcept override
    {
        if (written_)
            places_->unpack(packed_.data());
    }

private:
    shared_layout places_;
    std::vector<std::byte> packed_;
    bool written_;
};

/// The attachments of one operation. Most have none, and then this costs a test of one pointer.
class attachments
{
public:
    attachments() = default;
    attachments(const attachments &) = delete;
    attachments &operator=(const attachments &) = delete;

    ~attachments()
    {
        if (first_ != nullptr)
            release();
    }

    void swap(attachments &other) noexcept
    {
        std::swap(first_, other.first_);
    }

    [[nodiscard]] bool empty() const noexcept
    {
        return first_ == nullptr;
    }

    void add(std::unique_ptr<attachment> added) noexcept
    {
        added->next_ = first_;
        first_ = added.release();
    }

    /// The address for the C call: `first`, or that of a copy if the elements are not adjacent.
    template <class T> T *adjacent(T *first, const shared_layout &places)
    {
        return places ? static_cast<T *>(add_copy(places, !std::is_const_v<T>)) : first;
    }

    template <class Buffer> auto *adjacent(const Buffer &b)
    {
        return adjacent(b.data(), b.places());
    }

    void restart()
    {
        for (attachment *each = first_; each != nullptr; each = each->next_)
            each->restart();
    }

    void finish() noexcept
    {
        for (attachment *each = first_; each != nullptr; each = each->next_)
            each->finish();
    }

    [[gnu::cold, gnu::noinline]] void release() noexcept
    {
        while (first_ != nullptr)
            delete std::exchange(first_, first_->next_);
    }

    /// Finish after a blocking call that has returned `code`, and throw if that is an error.
    void finish_after(int code)
    {
        finish();
        check(code);
    }

private:
    [[gnu::cold, gnu::noinline]] void *add_copy(const shared_layout &places, bool written)
    {
        auto copy = std::make_unique<packed_copy>(places, written);
        void *data = copy->data();
        add(std::move(copy));
        return data;
    }

    attachment *first_ = nullptr; // owns the list
};

} // namespace lwgrp::detail

#endif
