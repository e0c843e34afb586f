// What a sparse exchange delivers.
#ifndef LWGRP_CXX_PARCELS_HPP
#define LWGRP_CXX_PARCELS_HPP

#include "error.hpp"

#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace lwgrp
{

/// The elements that one member sent. They belong to the lwgrp::parcels that this came from.
template <class T> class parcel
{
public:
    using value_type = T;

    explicit parcel(const lwgrp_parcel &received) : received_(received)
    {
    }

    /// The sender.
    [[nodiscard]] int rank() const noexcept
    {
        return received_.rank;
    }

    [[nodiscard]] std::size_t size() const noexcept
    {
        return static_cast<std::size_t>(received_.count);
    }

    [[nodiscard]] bool empty() const noexcept
    {
        return received_.count == 0;
    }

    [[nodiscard]] T *data() const noexcept
    {
        return static_cast<T *>(received_.data);
    }

    [[nodiscard]] T *begin() const noexcept
    {
        return data();
    }

    [[nodiscard]] T *end() const noexcept
    {
        return data() + size();
    }

    T &operator[](std::size_t i) const noexcept
    {
        return data()[i];
    }

private:
    lwgrp_parcel received_;
};

/// The parcels that a member received, sorted by sender. It owns their data, and can be moved.
template <class T> class parcels
{
public:
    class iterator
    {
    public:
        using iterator_category = std::input_iterator_tag;
        using value_type = parcel<T>;
        using difference_type = std::ptrdiff_t;
        using pointer = void;
        using reference = parcel<T>;

        explicit iterator(const lwgrp_parcel *place = nullptr) : place_(place)
        {
        }

        parcel<T> operator*() const
        {
            return parcel<T>(*place_);
        }

        iterator &operator++()
        {
            ++place_;
            return *this;
        }

        iterator operator++(int) // NOLINT(cert-dcl21-cpp): C++20's ranges refuse a const result
        {
            return iterator(place_++);
        }

        bool operator==(iterator other) const
        {
            return place_ == other.place_;
        }

        bool operator!=(iterator other) const
        {
            return place_ != other.place_;
        }

    private:
        const lwgrp_parcel *place_;
    };

    parcels() = default;

    parcels(parcels &&other) noexcept
    {
        *this = std::move(other);
    }

    parcels &operator=(parcels &&other) noexcept
    {
        std::swap(n_received_, other.n_received_);
        std::swap(received_, other.received_);
        return *this;
    }

    ~parcels()
    {
        lwgrp_parcels_free(&received_);
    }

    [[nodiscard]] std::size_t size() const noexcept
    {
        return static_cast<std::size_t>(n_received_);
    }

    [[nodiscard]] bool empty() const noexcept
    {
        return n_received_ == 0;
    }

    [[nodiscard]] iterator begin() const noexcept
    {
        return iterator(received_);
    }

    [[nodiscard]] iterator end() const noexcept
    {
        return iterator(received_ + n_received_);
    }

    parcel<T> operator[](std::size_t i) const noexcept
    {
        return parcel<T>(received_[i]);
    }

private:
    friend class comm;

    int n_received_ = 0;
    lwgrp_parcel *received_ = nullptr;
    std::vector<lwgrp_parcel> sent_; // for the exchange, while it runs
};

} // namespace lwgrp

#endif
