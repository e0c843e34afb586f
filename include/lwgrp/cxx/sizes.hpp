// Deduces a collective's count and datatype from its buffers, and checks that they fit.
#ifndef LWGRP_CXX_SIZES_HPP
#define LWGRP_CXX_SIZES_HPP

#include "buffer.hpp"

#include <algorithm>

namespace lwgrp::detail
{

/// Each method takes one buffer, and is named for its layout in bindings/generator/buffers.py.
/// MPI_IN_PLACE passes every check, and on the null group so does everything.
class sizes
{
public:
    sizes(const char *function, int rank, int members)
        : function_(function), rank_(rank), members_(members)
    {
    }

    [[nodiscard]] MPI_Count count() const
    {
        return count_;
    }

    [[nodiscard]] MPI_Datatype type() const
    {
        return type_;
    }

    void one(const char *name, const any_buffer &b)
    {
        if (takes_part(name, b))
            share_count(name, b.count());
    }

    void each(const char *name, const any_buffer &b)
    {
        if (!takes_part(name, b))
            return;
        if (b.count() % members_ != 0)
            refuse(MPI_ERR_COUNT, function_, name, " has ", b.count(),
                   " elements, which is not a multiple of the group's size, ", members_);
        share_count(name, b.count() / members_);
    }

    void own(const char *name, const any_buffer &b, const counts &lengths)
    {
        if (covers_group("counts", name, lengths) && takes_part(name, b))
            expect(name, b, lengths.data()[rank_]);
    }

    void total(const char *name, const any_buffer &b, const counts &lengths)
    {
        if (!covers_group("counts", name, lengths) || !takes_part(name, b))
            return;
        MPI_Count sum = 0;
        for (int r = 0; r < members_; r++)
            if (__builtin_add_overflow(sum, lengths.data()[r], &sum))
                refuse(MPI_ERR_COUNT, function_, "the sum of the counts is too large");
        expect(name, b, sum);
    }

    void vector(const char *name, const any_buffer &b, const counts &lengths,
                const displacements &offsets)
    {
        if (!takes_part(name, b) || !covers_group("counts", name, lengths) ||
            !covers_group("displacements", name, offsets))
            return;
        for (int r = 0; r < members_; r++) {
            const MPI_Count length = lengths.data()[r], offset = offsets.data()[r];
            if (length > 0 && (offset < 0 || offset > b.count() || length > b.count() - offset))
                refuse(MPI_ERR_BUFFER, function_, name, " has ", b.count(),
                       " elements, but the block of rank ", r, " has ", length, " from ", offset);
        }
    }

    void typed(const char *name, const any_buffer &b, const counts &lengths,
               const displacements &offsets, const datatypes &types) const
    {
        if (b.is_in_place() || !covers_group("counts", name, lengths) ||
            !covers_group("displacements", name, offsets) ||
            !covers_group("datatypes", name, types))
            return;
        if (b.data() == MPI_BOTTOM)
            return;
        const auto [first, end] = bytes_of(b.count(), b.type());
        for (int r = 0; r < members_; r++) {
            const auto [low, high] = bytes_of(lengths.data()[r], types.data()[r]);
            const auto offset = static_cast<long double>(offsets.data()[r]);
            if (low < high && (offset + low < first || offset + high > end))
                refuse(MPI_ERR_BUFFER, function_, "the block of rank ", r, " lies outside ", name);
        }
    }

private:
    /// The first byte of some elements, and the end of the last. Reals do not overflow.
    static std::pair<long double, long double> bytes_of(MPI_Count count, MPI_Datatype type)
    {
        MPI_Count lower = 0, extent = 0, span = 0;
        if (count <= 0 || type == MPI_DATATYPE_NULL)
            return {0, 0};
        MPI_Type_get_extent_x(type, &lower, &extent);
        MPI_Type_get_true_extent_x(type, &lower, &span);
        const auto first = static_cast<long double>(lower);
        const auto last = first + static_cast<long double>(count - 1) * extent;
        return {std::min(first, last), std::max(first, last) + static_cast<long double>(span)};
    }

    bool takes_part(const char *name, const any_buffer &b)
    {
        if (members_ == 0 || b.is_in_place())
            return false;
        if (b.count() == 0 && b.type() == MPI_DATATYPE_NULL) {
            if (typed_by_ == nullptr)
                type_ = b.type();
        } else if (b.is_given()) {
            if (typed_by_ != nullptr && b.type() != type_)
                refuse(MPI_ERR_TYPE, function_, typed_by_, " and ", name,
                       " have elements of different types");
            typed_by_ = name;
            type_ = b.type();
        }
        return true;
    }

    void share_count(const char *name, MPI_Count count)
    {
        if (counted_by_ != nullptr && count != count_)
            refuse(MPI_ERR_COUNT, function_, counted_by_, " has ", count_,
                   " elements for a member, but ", name, " has ", count);
        counted_by_ = name;
        count_ = count;
    }

    void expect(const char *name, const any_buffer &b, MPI_Count count) const
    {
        if (b.count() != count)
            refuse(MPI_ERR_COUNT, function_, name, " has ", b.count(),
                   " elements, but the counts say ", count);
    }

    template <class T>
    bool covers_group(const char *what, const char *name, const shared_array<T> &list) const
    {
        const auto entries = static_cast<long long>(list.size());
        if (members_ > 0 && entries != members_)
            refuse(MPI_ERR_ARG, function_, "there are ", entries, " ", what, " for ", name,
                   ", but the group has ", members_, " members");
        return members_ > 0;
    }

    const char *function_;
    int rank_, members_;
    const char *counted_by_ = nullptr, *typed_by_ = nullptr; // the names of buffers
    MPI_Count count_ = 0;
    MPI_Datatype type_ = MPI_BYTE;
};

} // namespace lwgrp::detail

#endif
