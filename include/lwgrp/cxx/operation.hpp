// Makes an MPI_Op of a lambda, a function or a standard functor.
//
// MPI gives a user-defined operation no pointer to its state, but it does give it the datatype
// handle of the call. So a call whose function has state uses a duplicate of its datatype, and a
// table leads from that handle to the function.
#ifndef LWGRP_CXX_OPERATION_HPP
#define LWGRP_CXX_OPERATION_HPP

#include "attachments.hpp"

#include <map>
#include <mutex>
#include <new>
#include <optional>

namespace lwgrp
{

/// Says that a function commutes, so that a reduction need not fold in rank order.
template <class Function> class commutative
{
public:
    explicit commutative(Function function) : function_(std::move(function))
    {
    }

    [[nodiscard]] const Function &function() const &noexcept
    {
        return function_;
    }

    [[nodiscard]] Function &&function() &&noexcept
    {
        return std::move(function_);
    }

private:
    Function function_;
};

namespace detail
{

template <class Op> using if_function = std::enable_if_t<!std::is_convertible_v<Op, MPI_Op>, int>;

template <class Op> inline constexpr bool is_commutative = false;
template <class Op> inline constexpr bool is_commutative<commutative<Op>> = true;

template <class T, class... Types>
inline constexpr bool is_one_of = (std::is_same_v<T, Types> || ...);

// The groups of types for which the MPI standard defines its operations. void stands for a type
// that only the datatype tells, which the library then checks.
template <class T>
inline constexpr bool is_integer =
    is_one_of<T, void, signed char, unsigned char, short, unsigned short, int, unsigned, long,
              unsigned long, long long, unsigned long long>;
template <class T>
inline constexpr bool is_number =
    is_integer<T> || std::is_floating_point_v<T> ||
    is_one_of<T, std::complex<float>, std::complex<double>, std::complex<long double>>;
template <class T> inline constexpr bool is_logical = is_integer<T> || std::is_same_v<T, bool>;
template <class T> inline constexpr bool is_bits = is_integer<T> || std::is_same_v<T, std::byte>;

/// Has get() if one of MPI's own operations does to a T what Function does.
template <class Function, class T, class = void> struct predefined {
};

#define LWGRP_OPERATION(handle, functor, defined_for)                                   \
    template <class Operand, class T>                                                   \
    struct predefined<std::functor<Operand>, T,                                         \
                      std::enable_if_t<is_one_of<Operand, void, T> && (defined_for)>> { \
        static MPI_Op get()                                                             \
        {                                                                               \
            return handle;                                                              \
        }                                                                               \
    }

LWGRP_OPERATION(MPI_SUM, plus, is_number<T>);
LWGRP_OPERATION(MPI_PROD, multiplies, is_number<T>);
LWGRP_OPERATION(MPI_LAND, logical_and, is_logical<T>);
LWGRP_OPERATION(MPI_LOR, logical_or, is_logical<T>);
LWGRP_OPERATION(MPI_BAND, bit_and, is_bits<T>);
LWGRP_OPERATION(MPI_BOR, bit_or, is_bits<T>);
LWGRP_OPERATION(MPI_BXOR, bit_xor, is_bits<T>);

#undef LWGRP_OPERATION

template <class Predefined> using handle_of = decltype(Predefined::get());

template <class T> struct type_is {
    using type = T;
};

template <class Function> using signature_of = decltype(std::function(std::declval<Function>()));
template <class Result, class Left, class Right>
type_is<plain<Left>> operand_of(const std::function<Result(Left, Right)> &);

/// The elements' type: that of the first buffer that has one, or else that of the function's
/// parameters, or else void.
template <class Function> auto element_for()
{
    if constexpr (has<signature_of, Function>)
        return decltype(operand_of(std::declval<signature_of<Function>>()))();
    else
        return type_is<void>();
}

template <class Function, class Buffer, class... Others> auto element_for()
{
    if constexpr (std::is_base_of_v<any_buffer, plain<Buffer>> || std::is_pointer_v<plain<Buffer>>)
        return element_for<Function, Others...>();
    else
        return type_is<element_of<Buffer>>();
}

inline void check_mpi(int code, const char *function, const char *mpi_function)
{
    if (code == MPI_SUCCESS)
        return;
    int error_class = MPI_ERR_OTHER;
    MPI_Error_class(code, &error_class);
    refuse(error_class, function, mpi_function, " failed for the operation");
}

/// Owns the MPI objects of one call that has a function as its operation.
class user_operation : public attachment
{
public:
    ~user_operation() override
    {
        // A request that C code has completed may be destroyed late.
        int finalized = 0;
        MPI_Finalized(&finalized);
        if (op_ != MPI_OP_NULL && finalized == 0)
            MPI_Op_free(&op_);
        if (duplicate_ == MPI_DATATYPE_NULL)
            return;
        {
            const std::lock_guard lock(table().mutex);
            table().functions.erase(duplicate_);
        }
        if (finalized == 0)
            MPI_Type_free(&duplicate_);
    }

    MPI_Op create(const char *name, MPI_User_function *fold, bool commutes)
    {
        check_mpi(MPI_Op_create(fold, commutes ? 1 : 0, &op_), name, "MPI_Op_create");
        return op_;
    }

    /// A duplicate of `type`, which find() leads back to this object.
    MPI_Datatype enter(const char *name, MPI_Datatype type)
    {
        check_mpi(MPI_Type_dup(type, &duplicate_), name, "MPI_Type_dup");
        const std::lock_guard lock(table().mutex);
        table().functions[duplicate_] = this;
        return duplicate_;
    }

    static user_operation &find(MPI_Datatype duplicate)
    {
        const std::lock_guard lock(table().mutex);
        return *table().functions.at(duplicate);
    }

private:
    struct shared_table {
        std::mutex mutex;
        std::map<MPI_Datatype, user_operation *> functions;
    };

    static shared_table &table()
    {
        static auto *const never_destroyed = new shared_table; // a static request may outlive it
        return *never_destroyed;
    }

    MPI_Op op_ = MPI_OP_NULL;
    MPI_Datatype duplicate_ = MPI_DATATYPE_NULL;
};

/// An element in MPI's memory, which need not be aligned for T.
template <class T> T load(const std::byte *place)
{
    alignas(T) std::byte aligned[sizeof(T)];
    std::memcpy(aligned, place, sizeof(T));
    return *std::launder(reinterpret_cast<T *>(aligned));
}

template <class T, class Function> class function_operation final : public user_operation
{
    static_assert(std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>,
                  "a function as the operation needs elements that are trivially copyable");
    static_assert(std::is_invocable_v<Function &, const T &, const T &>,
                  "the operation must be an MPI_Op, or a function of two elements");

    /// All objects of such a type are alike, so one serves every call, and no table is needed.
    static constexpr bool is_stateless =
        std::is_empty_v<Function> && std::is_trivially_copy_constructible_v<Function>;

public:
    explicit function_operation(Function function) : function_(std::move(function))
    {
    }

    /// The datatype with which the call must be made.
    MPI_Datatype prepare(const char *name)
    {
        if constexpr (is_stateless) {
            [[maybe_unused]] static const Function &first = for_all_calls.emplace(function_);
            return datatype<T>();
        } else {
            return enter(name, datatype<T>());
        }
    }

    /// An exception cannot pass through MPI, and the other members would get a wrong result.
    // NOLINTNEXTLINE(bugprone-exception-escape,readability-non-const-parameter): MPI's signature
    static void fold(void *in, void *inout, int *count, MPI_Datatype *type) noexcept
    {
        Function &function = function_for(*type);
        const auto *left = static_cast<const std::byte *>(in);
        auto *right = static_cast<std::byte *>(inout);
        for (int i = 0, n = *count; i < n; i++, left += sizeof(T), right += sizeof(T)) {
            const T a = load<T>(left), b = load<T>(right);
            const auto result = static_cast<T>(function(a, b));
            std::memcpy(right, static_cast<const void *>(std::addressof(result)), sizeof(T));
        }
    }

private:
    static Function &function_for([[maybe_unused]] MPI_Datatype type)
    {
        if constexpr (is_stateless)
            return *for_all_calls;
        else
            return static_cast<function_operation &>(find(type)).function_;
    }

    inline static std::optional<Function> for_all_calls;
    Function function_;
};

/// The operation of one call, and the datatype that goes with it.
class operation
{
public:
    /// `Buffers` are the types of the call's buffer arguments.
    template <class... Buffers, class Op> static operation on(const char *name, Op &&op)
    {
        if constexpr (is_commutative<plain<Op>>)
            return of_function<Buffers...>(name, std::forward<Op>(op).function(), true);
        else
            return of_function<Buffers...>(name, std::forward<Op>(op), false);
    }

    [[nodiscard]] MPI_Op op() const noexcept
    {
        return op_;
    }

    template <class Buffer> [[nodiscard]] Buffer typed(const Buffer &b) const
    {
        if (expected_ == MPI_DATATYPE_NULL || !b.is_given())
            return b;
        if (b.type() != expected_ && b.count() != 0)
            refuse(MPI_ERR_TYPE, name_,
                   "a buffer's elements are not of the type that the operation is called with");
        return b.with_type(passed_);
    }

    void attach_to(attachments &attached) noexcept
    {
        if (owned_)
            attached.add(std::move(owned_));
    }

private:
    template <class... Buffers, class Op>
    static operation of_function(const char *name, Op &&op, [[maybe_unused]] bool commutes)
    {
        using function = std::decay_t<Op>;
        using element = typename decltype(element_for<function, Buffers...>())::type;
        operation made;
        made.name_ = name;
        if constexpr (!std::is_void_v<element>)
            made.expected_ = made.passed_ = datatype<element>();
        if constexpr (has<handle_of, predefined<function, element>>) {
            made.op_ = predefined<function, element>::get();
        } else {
            static_assert(!std::is_void_v<element>,
                          "no buffer gives the elements' type, so the function must name it");
            using user = function_operation<element, function>;
            auto owned = std::make_unique<user>(std::forward<Op>(op));
            made.passed_ = owned->prepare(name);
            made.op_ = owned->create(name, user::fold, commutes);
            made.owned_ = std::move(owned);
        }
        return made;
    }

    const char *name_ = nullptr;
    MPI_Op op_ = MPI_OP_NULL;
    MPI_Datatype expected_ = MPI_DATATYPE_NULL, passed_ = MPI_DATATYPE_NULL;
    std::unique_ptr<attachment> owned_;
};

} // namespace detail
} // namespace lwgrp

#endif
