// The MPI datatype of a C++ type.
#ifndef LWGRP_CXX_DATATYPE_HPP
#define LWGRP_CXX_DATATYPE_HPP

#include "../api.h"

#include <complex>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace lwgrp
{
namespace detail
{

inline int free_datatype(MPI_Comm /*comm*/, int /*key*/, void *type, void * /*state*/)
{
    return MPI_Type_free(static_cast<MPI_Datatype *>(type));
}

/// A datatype of that many bytes. MPI_Finalize frees it, through an attribute of MPI_COMM_SELF.
class byte_datatype
{
public:
    explicit byte_datatype(int bytes)
    {
        MPI_Type_contiguous(bytes, MPI_BYTE, &type_);
        MPI_Type_commit(&type_);
        int has_world = 0;
        MPI_Initialized(&has_world);
        if (has_world != 0) {
            int key = MPI_KEYVAL_INVALID;
            MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_datatype, &key, nullptr);
            MPI_Comm_set_attr(MPI_COMM_SELF, key, &type_);
            MPI_Comm_free_keyval(&key);
        }
    }

    [[nodiscard]] MPI_Datatype get() const
    {
        return type_;
    }

private:
    MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

} // namespace detail

/// Specialise this to give a type of your own its datatype. Without that, it travels as bytes.
template <class T> struct datatype_traits {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>,
                  "lwgrp sends values that are trivially copyable, and contiguous containers of "
                  "them. For a pointer, write lwgrp::buffer(pointer, count).");

    static MPI_Datatype get()
    {
        if constexpr (std::is_enum_v<T>) {
            return datatype_traits<std::underlying_type_t<T>>::get();
        } else {
            static detail::byte_datatype bytes(static_cast<int>(sizeof(T)));
            return bytes.get();
        }
    }
};

#define LWGRP_DATATYPE(handle, ...)                   \
    template <> struct datatype_traits<__VA_ARGS__> { \
        static MPI_Datatype get()                     \
        {                                             \
            return handle;                            \
        }                                             \
    }

LWGRP_DATATYPE(MPI_CXX_BOOL, bool);
LWGRP_DATATYPE(MPI_BYTE, std::byte);
LWGRP_DATATYPE(MPI_CHAR, char);
LWGRP_DATATYPE(MPI_WCHAR, wchar_t);
LWGRP_DATATYPE(MPI_SIGNED_CHAR, signed char);
LWGRP_DATATYPE(MPI_UNSIGNED_CHAR, unsigned char);
LWGRP_DATATYPE(MPI_SHORT, short);
LWGRP_DATATYPE(MPI_UNSIGNED_SHORT, unsigned short);
LWGRP_DATATYPE(MPI_INT, int);
LWGRP_DATATYPE(MPI_UNSIGNED, unsigned);
LWGRP_DATATYPE(MPI_LONG, long);
LWGRP_DATATYPE(MPI_UNSIGNED_LONG, unsigned long);
LWGRP_DATATYPE(MPI_LONG_LONG, long long);
LWGRP_DATATYPE(MPI_UNSIGNED_LONG_LONG, unsigned long long);
LWGRP_DATATYPE(MPI_FLOAT, float);
LWGRP_DATATYPE(MPI_DOUBLE, double);
LWGRP_DATATYPE(MPI_LONG_DOUBLE, long double);
LWGRP_DATATYPE(MPI_CXX_FLOAT_COMPLEX, std::complex<float>);
LWGRP_DATATYPE(MPI_CXX_DOUBLE_COMPLEX, std::complex<double>);
LWGRP_DATATYPE(MPI_CXX_LONG_DOUBLE_COMPLEX, std::complex<long double>);
LWGRP_DATATYPE(MPI_SHORT_INT, std::pair<short, int>);
LWGRP_DATATYPE(MPI_2INT, std::pair<int, int>);
LWGRP_DATATYPE(MPI_LONG_INT, std::pair<long, int>);
LWGRP_DATATYPE(MPI_FLOAT_INT, std::pair<float, int>);
LWGRP_DATATYPE(MPI_DOUBLE_INT, std::pair<double, int>);
LWGRP_DATATYPE(MPI_LONG_DOUBLE_INT, std::pair<long double, int>);

#undef LWGRP_DATATYPE

/// The datatype that lwgrp uses for T.
template <class T> MPI_Datatype datatype()
{
    return datatype_traits<std::remove_cv_t<T>>::get();
}

} // namespace lwgrp

#endif
