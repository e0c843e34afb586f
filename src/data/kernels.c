#include "data/kernels.h"

#include "data/widest.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* No iteration depends on another, even when out is an operand, and the pragma says so. */
#define KERNEL(name, T, result)                                                              \
    LW_WIDEST static void name(void *out, const void *left, const void *right, size_t bytes) \
    {                                                                                        \
        typedef __attribute__((aligned(1), may_alias)) T unaligned;                          \
        const size_t count = bytes / sizeof(T);                                              \
        _Pragma("omp simd") for (size_t i = 0; i < count; i++)                               \
        {                                                                                    \
            const T a = ((const unaligned *)left)[i];                                        \
            const T b = ((const unaligned *)right)[i];                                       \
            const T c = (T)(result);                                                         \
            ((unaligned *)out)[i] = c;                                                       \
        }                                                                                    \
    }

/* A NaN beats every number, so the result does not depend on the order of the operands. */
#define LOCATION_KERNEL(name, T, Index, b_wins, is_nan)                            \
    static void name(void *out, const void *left, const void *right, size_t bytes) \
    {                                                                              \
        for (size_t at = 0; at < bytes; at += sizeof(T) + sizeof(Index)) {         \
            const char *x = (const char *)left + at;                               \
            const char *y = (const char *)right + at;                              \
            T a;                                                                   \
            T b;                                                                   \
            Index i;                                                               \
            Index j;                                                               \
            memcpy(&a, x, sizeof(T));                                              \
            memcpy(&b, y, sizeof(T));                                              \
            memcpy(&i, x + sizeof(T), sizeof(Index));                              \
            memcpy(&j, y + sizeof(T), sizeof(Index));                              \
            const bool tie = a == b || (is_nan(a) && is_nan(b));                   \
            const bool take_b = tie ? j < i : (b_wins) || is_nan(b);               \
            memmove((char *)out + at, take_b ? y : x, sizeof(T) + sizeof(Index));  \
        }                                                                          \
    }

#define NEVER_NAN(value) false

#define ORDER_KERNELS(tag, T, is_nan)                          \
    KERNEL(max_##tag, T, ((a > b) | (is_nan(a) != 0)) ? a : b) \
    KERNEL(min_##tag, T, ((a < b) | (is_nan(a) != 0)) ? a : b)

#define LOCATION_KERNELS(tag, T, Index, is_nan)            \
    LOCATION_KERNEL(minloc_##tag, T, Index, b < a, is_nan) \
    LOCATION_KERNEL(maxloc_##tag, T, Index, b > a, is_nan)

/* Only the comparisons depend on the sign. The other operations use unsigned types, in which an
 * overflow wraps. */
#define INTEGER_KERNELS(bits)                                \
    ORDER_KERNELS(i##bits, int##bits##_t, NEVER_NAN)         \
    ORDER_KERNELS(u##bits, uint##bits##_t, NEVER_NAN)        \
    KERNEL(sum_##bits, uint##bits##_t, a + b)                \
    KERNEL(prod_##bits, uint##bits##_t, 1U * a * b)          \
    KERNEL(land_##bits, uint##bits##_t, (a != 0) & (b != 0)) \
    KERNEL(lor_##bits, uint##bits##_t, (a | b) != 0)         \
    KERNEL(lxor_##bits, uint##bits##_t, (a != 0) ^ (b != 0)) \
    KERNEL(band_##bits, uint##bits##_t, (a) & (b))           \
    KERNEL(bor_##bits, uint##bits##_t, a | b)                \
    KERNEL(bxor_##bits, uint##bits##_t, a ^ b)

#define REAL_KERNELS(tag, T)                 \
    ORDER_KERNELS(tag, T, isnan)             \
    LOCATION_KERNELS(tag, T, int, isnan)     \
    LOCATION_KERNELS(two_##tag, T, T, isnan) \
    KERNEL(sum_##tag, T, a + b)              \
    KERNEL(prod_##tag, T, (a) * (b))

INTEGER_KERNELS(8)
INTEGER_KERNELS(16)
INTEGER_KERNELS(32)
INTEGER_KERNELS(64)
LOCATION_KERNELS(i16, int16_t, int, NEVER_NAN)
LOCATION_KERNELS(i32, int32_t, int, NEVER_NAN)
LOCATION_KERNELS(i64, int64_t, int, NEVER_NAN)
REAL_KERNELS(f32, float)
REAL_KERNELS(f64, double)
ORDER_KERNELS(long_double, long double, isnan)
LOCATION_KERNELS(long_double, long double, int, isnan)

#define ARITHMETIC(order, tag) \
    [LW_MAX] = max_##order, [LW_MIN] = min_##order, [LW_SUM] = sum_##tag, [LW_PROD] = prod_##tag
#define INTEGER(order, bits)                                                   \
    ARITHMETIC(order, bits), [LW_LAND] = land_##bits, [LW_LOR] = lor_##bits,   \
                             [LW_LXOR] = lxor_##bits, [LW_BAND] = band_##bits, \
                             [LW_BOR] = bor_##bits, [LW_BXOR] = bxor_##bits
#define LOCATION(tag) [LW_MINLOC] = minloc_##tag, [LW_MAXLOC] = maxloc_##tag

lw_kernel *const lw_kernels[LW_SCALARS][LW_OPERATORS] = {
    [LW_I8] = {INTEGER(i8, 8)},
    [LW_I16] = {INTEGER(i16, 16), LOCATION(i16)},
    [LW_I32] = {INTEGER(i32, 32), LOCATION(i32)},
    [LW_I64] = {INTEGER(i64, 64), LOCATION(i64)},
    [LW_U8] = {INTEGER(u8, 8)},
    [LW_U16] = {INTEGER(u16, 16)},
    [LW_U32] = {INTEGER(u32, 32)},
    [LW_U64] = {INTEGER(u64, 64)},
    [LW_F32] = {ARITHMETIC(f32, f32), LOCATION(f32)},
    [LW_F64] = {ARITHMETIC(f64, f64), LOCATION(f64)},
    [LW_LONG_DOUBLE] =
        {[LW_MAX] = max_long_double, [LW_MIN] = min_long_double, LOCATION(long_double)},
    [LW_TWO_F32] = {LOCATION(two_f32)},
    [LW_TWO_F64] = {LOCATION(two_f64)},
};
