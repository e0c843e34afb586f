#include "data/kernels.h"

#include <stdint.h>
#include <string.h>

#ifdef LW_TARGET_CLONES
#define WIDEST __attribute__((target_clones("avx2", "default")))
#else
#define WIDEST
#endif

/* No iteration depends on another, even when out is an operand, and the pragma says so. */
#define KERNEL(name, T, result)                                                           \
    WIDEST static void name(void *out, const void *left, const void *right, size_t bytes) \
    {                                                                                     \
        typedef __attribute__((aligned(1), may_alias)) T unaligned;                       \
        const size_t count = bytes / sizeof(T);                                           \
        _Pragma("omp simd") for (size_t i = 0; i < count; i++)                            \
        {                                                                                 \
            const T a = ((const unaligned *)left)[i];                                     \
            const T b = ((const unaligned *)right)[i];                                    \
            const T c = (T)(result);                                                      \
            ((unaligned *)out)[i] = c;                                                    \
        }                                                                                 \
    }

#define LOCATION_KERNEL(name, T, b_wins)                                           \
    static void name(void *out, const void *left, const void *right, size_t bytes) \
    {                                                                              \
        for (size_t at = 0; at < bytes; at += sizeof(T) + sizeof(int)) {           \
            T a;                                                                   \
            T b;                                                                   \
            int i;                                                                 \
            int j;                                                                 \
            memcpy(&a, (const char *)left + at, sizeof(T));                        \
            memcpy(&b, (const char *)right + at, sizeof(T));                       \
            memcpy(&i, (const char *)left + at + sizeof(T), sizeof(int));          \
            memcpy(&j, (const char *)right + at + sizeof(T), sizeof(int));         \
            if ((b_wins) || (a == b && j < i)) {                                   \
                a = b;                                                             \
                i = j;                                                             \
            }                                                                      \
            memcpy((char *)out + at, &a, sizeof(T));                               \
            memcpy((char *)out + at + sizeof(T), &i, sizeof(int));                 \
        }                                                                          \
    }

#define ORDER_KERNELS(tag, T)           \
    KERNEL(max_##tag, T, a > b ? a : b) \
    KERNEL(min_##tag, T, a < b ? a : b)

#define LOCATION_KERNELS(tag, T)            \
    LOCATION_KERNEL(minloc_##tag, T, b < a) \
    LOCATION_KERNEL(maxloc_##tag, T, b > a)

/* Only order depends on the sign. The rest is unsigned, where overflow wraps. */
#define INTEGER_KERNELS(bits)                                \
    ORDER_KERNELS(i##bits, int##bits##_t)                    \
    ORDER_KERNELS(u##bits, uint##bits##_t)                   \
    KERNEL(sum_##bits, uint##bits##_t, a + b)                \
    KERNEL(prod_##bits, uint##bits##_t, 1U * a * b)          \
    KERNEL(land_##bits, uint##bits##_t, (a != 0) & (b != 0)) \
    KERNEL(lor_##bits, uint##bits##_t, (a | b) != 0)         \
    KERNEL(lxor_##bits, uint##bits##_t, (a != 0) ^ (b != 0)) \
    KERNEL(band_##bits, uint##bits##_t, (a) & (b))           \
    KERNEL(bor_##bits, uint##bits##_t, a | b)                \
    KERNEL(bxor_##bits, uint##bits##_t, a ^ b)

#define REAL_KERNELS(tag, T)    \
    ORDER_KERNELS(tag, T)       \
    LOCATION_KERNELS(tag, T)    \
    KERNEL(sum_##tag, T, a + b) \
    KERNEL(prod_##tag, T, (a) * (b))

INTEGER_KERNELS(8)
INTEGER_KERNELS(16)
INTEGER_KERNELS(32)
INTEGER_KERNELS(64)
LOCATION_KERNELS(i16, int16_t)
LOCATION_KERNELS(i32, int32_t)
LOCATION_KERNELS(i64, int64_t)
REAL_KERNELS(f32, float)
REAL_KERNELS(f64, double)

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
};
