/* The predefined operations against plain C, for every type, at every alignment. Needs 2 ranks. */
#include <complex.h>
#include <string.h>

#include "support/shapes.h"

/* clang-format off */
typedef enum { SUM, PROD, MAX, MIN, LAND, LOR, LXOR, BAND, BOR, BXOR, MINLOC, MAXLOC, OPS } Op;
/* clang-format on */

enum {
    COMPLEX_OPS = 1 << SUM | 1 << PROD,
    REAL_OPS = COMPLEX_OPS | 1 << MAX | 1 << MIN,
    LOGICAL_OPS = 1 << LAND | 1 << LOR | 1 << LXOR,
    BIT_OPS = 1 << BAND | 1 << BOR | 1 << BXOR,
    INTEGER_OPS = REAL_OPS | LOGICAL_OPS | BIT_OPS,
    PAIR_OPS = 1 << MINLOC | 1 << MAXLOC,
};

/* Sums and products wrap round, so they are taken unsigned. */
static uint64_t integer_result(Op op, uint64_t x, uint64_t y, bool less)
{
    const uint64_t results[] = {x + y,  x * y,    less ? y : x, less ? x : y, x && y,
                                x || y, !x != !y, x & y,        x | y,        x ^ y};
    return results[op];
}

/* Writes operand 0 or 1 of a seed, or as @p which = 2 their result; returns whether it was there.
 */
typedef bool Element(Op op, uint64_t seed, int which, void *at);

#define ELEMENT(name, T, operand, result, equal)                \
    static bool name(Op op, uint64_t seed, int which, void *at) \
    {                                                           \
        T v[3];                                                 \
        for (int i = 0; i < 2; i++) {                           \
            const uint64_t r = mix(seed, i);                    \
            v[i] = operand;                                     \
        }                                                       \
        const T x = v[0];                                       \
        const T y = v[1];                                       \
        T got;                                                  \
        v[2] = result;                                          \
        memcpy(&got, at, sizeof got);                           \
        memcpy(at, &v[which], sizeof got);                      \
        return equal;                                           \
    }

#define SMALL(r) ((int)((r) % 41) - 20)
#define INTEGER(name, T)                                \
    ELEMENT(name, T, (T)(r % 5 ? r >> 3 | r << 61 : 0), \
            (T)integer_result(op, (uint64_t)x, (uint64_t)y, x < y), got == v[2])
#define REAL(name, T)                        \
    ELEMENT(name, T, (T)SMALL(r) / 4,        \
            op == SUM                ? x + y \
            : op == PROD             ? x * y \
            : (op == MAX) == (x < y) ? y     \
                                     : x,    \
            got == v[2])
#define COMPLEX(name, T) \
    ELEMENT(name, T, (T)SMALL(r) + (T)SMALL(r >> 8) * I, op == SUM ? x + y : x * y, got == v[2])
#define PAIR(name, T)                                                                             \
    typedef struct {                                                                              \
        T value;                                                                                  \
        int index;                                                                                \
    } name##_pair;                                                                                \
    ELEMENT(name, name##_pair, ((name##_pair){(T)(SMALL(r) % 3), SMALL(r >> 8)}),                 \
            (x.value == y.value ? x.index < y.index : (op == MINLOC) == (x.value < y.value)) ? x  \
                                                                                             : y, \
            got.value == v[2].value && got.index == v[2].index)

/* clang-format off */
INTEGER(i8, int8_t)  INTEGER(i16, int16_t)  INTEGER(i32, int32_t)  INTEGER(i64, int64_t)
INTEGER(u8, uint8_t) INTEGER(u16, uint16_t) INTEGER(u32, uint32_t) INTEGER(u64, uint64_t)
INTEGER(plain_long, long) INTEGER(unsigned_long, unsigned long) INTEGER(aint, MPI_Aint)
INTEGER(boolean, bool)
REAL(single, float) REAL(twice, double) REAL(extended, long double)
COMPLEX(single_complex, float complex) COMPLEX(twice_complex, double complex)
PAIR(short_int, short) PAIR(int_int, int) PAIR(long_int, long)
PAIR(float_int, float) PAIR(double_int, double) PAIR(extended_int, long double)
    /* clang-format on */

    typedef struct {
    MPI_Datatype type;
    Element *element;
    int ops;
} Scalar;

enum { LONGEST = 131, WIDEST = 32 };

static void expect_folds(const Shape *s, const Scalar *scalar, Op op, MPI_Op handle)
{
    MPI_Aint lb = 0;
    MPI_Aint extent = 0;
    OK(MPI_Type_get_extent(scalar->type, &lb, &extent));
    for (int shift = 0; shift < 9; shift++) {
        _Alignas(64) char buffers[2][(LONGEST + 2) * WIDEST] = {0};
        char *recv = buffers[0] + shift;
        char *send = shift % 3 ? buffers[1] + shift / 2 : recv;
        const int count = shift % 2 ? LONGEST : shift + 1;
        for (int i = 0; i < count; i++)
            scalar->element(op, mix((uint64_t)shift, i), s->rank, send + i * extent);
        OK(lwgrp_comm_allreduce(send == recv ? MPI_IN_PLACE : send, recv, count, scalar->type,
                                handle, &s->comm));
        for (int i = 0; i < count; i++)
            expect(scalar->element(op, mix((uint64_t)shift, i), 2, recv + i * extent),
                   "element %d of %d is wrong, %d bytes off alignment", i, count, shift);
    }
}

/* For a pair that the standard leaves out: MPI's own result, or a refusal where MPI refuses. */
static void expect_as_mpi(const Shape *s, MPI_Datatype type, MPI_Op op)
{
    _Alignas(WIDEST) const unsigned char in[WIDEST] = {(unsigned char)(s->rank + 1)};
    _Alignas(WIDEST) unsigned char got[WIDEST] = {0};
    _Alignas(WIDEST) unsigned char want[WIDEST] = {0};
    char name[MPI_MAX_OBJECT_NAME];
    int length = 0;
    OK(MPI_Type_get_name(type, name, &length));
    bool accepted = MPI_Reduce(in, want, 1, type, op, 0, MPI_COMM_SELF) == MPI_SUCCESS;
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 40100000
    /* It would abort on these as soon as there are two members. */
    accepted &= (op != MPI_LAND && op != MPI_LOR) ||
                (type != MPI_FLOAT && type != MPI_DOUBLE && type != MPI_LONG_DOUBLE);
#endif
    const int error = lwgrp_comm_allreduce(in, got, 1, type, op, &s->comm);
    expect_error(error, accepted ? LWGRP_SUCCESS : MPI_ERR_OP, accepted ? "" : name);
    if (accepted) {
        OK(MPI_Allreduce(in, want, 1, type, op, s->twin));
        expect(memcmp(got, want, 8) == 0, "%s gives %d, not %d", name, got[0], want[0]);
    }
}

START_TEST(what_the_mpi_library_adds_to_the_standard_is_accepted)
{
    const MPI_Op ops[] = {MPI_SUM, MPI_MAX, MPI_LAND, MPI_LOR, MPI_BXOR, MPI_MINLOC};
    const MPI_Datatype types[] = {
        MPI_AINT,      MPI_INTEGER, MPI_CHARACTER,
#ifdef MPI_INTEGER16
        MPI_INTEGER16,
#endif
#ifdef MPI_LOGICAL1
        MPI_LOGICAL1,
#endif
    };
    Shape shape = make_shape("create", 1);
    for (int i = 0; i < LENGTH(types) * LENGTH(ops); i++) {
        trying("operation %d on type %d", i % LENGTH(ops), i / LENGTH(ops));
        if (types[i / LENGTH(ops)] != MPI_DATATYPE_NULL)
            expect_as_mpi(&shape, types[i / LENGTH(ops)], ops[i % LENGTH(ops)]);
    }
    free_shape(&shape);
}
END_TEST

START_TEST(each_operation_agrees_with_plain_c_or_is_refused)
{
    const MPI_Op handles[OPS] = {MPI_SUM,  MPI_PROD, MPI_MAX, MPI_MIN,  MPI_LAND,   MPI_LOR,
                                 MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MINLOC, MPI_MAXLOC};
    const Scalar scalars[] = {
        {MPI_INT8_T, i8, INTEGER_OPS},
        {MPI_UINT8_T, u8, INTEGER_OPS},
        {MPI_INT16_T, i16, INTEGER_OPS},
        {MPI_UINT16_T, u16, INTEGER_OPS},
        {MPI_INT32_T, i32, INTEGER_OPS},
        {MPI_UINT32_T, u32, INTEGER_OPS},
        {MPI_INT64_T, i64, INTEGER_OPS},
        {MPI_UINT64_T, u64, INTEGER_OPS},
        {MPI_SIGNED_CHAR, i8, INTEGER_OPS},
        {MPI_UNSIGNED_CHAR, u8, INTEGER_OPS},
        {MPI_SHORT, i16, INTEGER_OPS},
        {MPI_UNSIGNED_SHORT, u16, INTEGER_OPS},
        {MPI_INT, i32, INTEGER_OPS},
        {MPI_UNSIGNED, u32, INTEGER_OPS},
        {MPI_LONG, plain_long, INTEGER_OPS},
        {MPI_UNSIGNED_LONG, unsigned_long, INTEGER_OPS},
        {MPI_LONG_LONG, i64, INTEGER_OPS},
        {MPI_UNSIGNED_LONG_LONG, u64, INTEGER_OPS},
        {MPI_AINT, aint, REAL_OPS | BIT_OPS},
        {MPI_COUNT, i64, REAL_OPS | BIT_OPS},
        {MPI_OFFSET, i64, REAL_OPS | BIT_OPS},
        {MPI_BYTE, u8, BIT_OPS},
        {MPI_C_BOOL, boolean, LOGICAL_OPS},
        {MPI_FLOAT, single, REAL_OPS},
        {MPI_DOUBLE, twice, REAL_OPS},
        {MPI_LONG_DOUBLE, extended, REAL_OPS},
        {MPI_C_FLOAT_COMPLEX, single_complex, COMPLEX_OPS},
        {MPI_C_DOUBLE_COMPLEX, twice_complex, COMPLEX_OPS},
        {MPI_SHORT_INT, short_int, PAIR_OPS},
        {MPI_2INT, int_int, PAIR_OPS},
        {MPI_LONG_INT, long_int, PAIR_OPS},
        {MPI_FLOAT_INT, float_int, PAIR_OPS},
        {MPI_DOUBLE_INT, double_int, PAIR_OPS},
        {MPI_LONG_DOUBLE_INT, extended_int, PAIR_OPS},
        {MPI_PACKED, NULL, 0},
    };
    expect_eq(job_size, 2);
    Shape shape = make_shape("create", 1);
    for (int i = 0; i < LENGTH(scalars); i++) {
        char name[MPI_MAX_OBJECT_NAME];
        int length = 0;
        OK(MPI_Type_get_name(scalars[i].type, name, &length));
        for (Op op = 0; op < OPS; op++) {
            trying("operation %d on %s", op, name);

            if (scalars[i].ops & 1 << op)
                expect_folds(&shape, &scalars[i], op, handles[op]);
            else
                expect_as_mpi(&shape, scalars[i].type, handles[op]);
        }
    }
    free_shape(&shape);
}
END_TEST

/* These are predefined, though MPI makes them on request. */
START_TEST(fortran_types_of_a_given_precision_take_the_predefined_operations)
{
    Shape shape = make_shape("create", 1);
    Scalar scalars[] = {{.element = i32}, {.element = twice}, {.element = twice_complex}};
    OK(MPI_Type_create_f90_integer(9, &scalars[0].type));
    OK(MPI_Type_create_f90_real(15, MPI_UNDEFINED, &scalars[1].type));
    OK(MPI_Type_create_f90_complex(15, MPI_UNDEFINED, &scalars[2].type));
    for (int i = 0; i < LENGTH(scalars); i++)
        expect_folds(&shape, &scalars[i], SUM, MPI_SUM);
    free_shape(&shape);
}
END_TEST

static int fold_bytes(const Shape *s, MPI_Op op, unsigned char first, unsigned char second)
{
    unsigned char value = s->rank == 0 ? first : second;
    OK(lwgrp_comm_allreduce(MPI_IN_PLACE, &value, 1, MPI_UNSIGNED_CHAR, op, &s->comm));
    return value;
}

START_TEST(bytes_compare_unsigned_wrap_round_and_count_as_true)
{
    Shape shape = make_shape("create", 1);
    expect_eq(fold_bytes(&shape, MPI_MAX, 200, 3), 200);
    expect_eq(fold_bytes(&shape, MPI_SUM, 200, 100), 44);
    expect_eq(fold_bytes(&shape, MPI_LAND, 2, 4), 1);
    free_shape(&shape);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, what_the_mpi_library_adds_to_the_standard_is_accepted,
      each_operation_agrees_with_plain_c_or_is_refused,
      fortran_types_of_a_given_precision_take_the_predefined_operations,
      bytes_compare_unsigned_wrap_round_and_count_as_true)
