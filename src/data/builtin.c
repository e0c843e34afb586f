#include "data/builtin.h"

#include <limits.h>

lw_type lw_builtin_types[LW_TYPE_SLOTS];
MPI_Op lw_builtin_ops[LW_OPERATORS];
static const char *operator_names[LW_OPERATORS];

typedef enum { OPAQUE, SIGNED, UNSIGNED, REAL, C_LONG_DOUBLE, TWO_REALS } encoding;

static lw_scalar scalar_of(encoding kind, size_t size)
{
    static const lw_scalar scalars[][17] = {
        [SIGNED] = {[1] = LW_I8, [2] = LW_I16, [4] = LW_I32, [8] = LW_I64},
        [UNSIGNED] = {[1] = LW_U8, [2] = LW_U16, [4] = LW_U32, [8] = LW_U64},
        [REAL] = {[4] = LW_F32, [8] = LW_F64},
        [C_LONG_DOUBLE] = {[sizeof(long double)] = LW_LONG_DOUBLE},
        [TWO_REALS] = {[8] = LW_TWO_F32, [16] = LW_TWO_F64},
    };
    return size <= 16 ? scalars[kind][size] : LW_NO_SCALAR;
}

lw_scalar lw_real_scalar(size_t size)
{
    return scalar_of(REAL, size);
}

/* A library may lack some of the types, and give others two names. */
static void learn(uint16_t allowed, encoding kind, const MPI_Datatype *handle, size_t count)
{
    lw_error ignored = {0};
    for (; count > 0; count--, handle++) {
        lw_type type;
        if (*handle == MPI_DATATYPE_NULL || lw_builtin_type(*handle) ||
            !lw_measure(&ignored, *handle, &type))
            continue;
        type.operators = allowed;
        const bool ends_in_int = allowed == LW_PAIR_OPS && kind != TWO_REALS;
        type.scalar = scalar_of(kind, type.size - (ends_in_int ? sizeof(int) : 0));
        *lw_type_slot(*handle) = type;
    }
}

#define LEARN(allowed, kind, ...)                             \
    learn(allowed, kind, (const MPI_Datatype[]){__VA_ARGS__}, \
          sizeof((const MPI_Datatype[]){__VA_ARGS__}) / sizeof(MPI_Datatype))

static void learn_c_types(void)
{
    LEARN(LW_INTEGER_OPS, SIGNED, MPI_INT, MPI_LONG, MPI_SHORT, MPI_LONG_LONG, MPI_SIGNED_CHAR,
          MPI_INT8_T, MPI_INT16_T, MPI_INT32_T, MPI_INT64_T);
    LEARN(LW_INTEGER_OPS, UNSIGNED, MPI_UNSIGNED, MPI_UNSIGNED_LONG, MPI_UNSIGNED_SHORT,
          MPI_UNSIGNED_LONG_LONG, MPI_UNSIGNED_CHAR, MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T,
          MPI_UINT64_T);
    /* The standard has no reductions of MPI_CHAR, but programs rely on the libraries' having them.
     */
    LEARN(LW_INTEGER_OPS, CHAR_MIN < 0 ? SIGNED : UNSIGNED, MPI_CHAR);
    LEARN(LW_FORTRAN_INTEGER_OPS, SIGNED, MPI_AINT, MPI_OFFSET, MPI_COUNT);
    LEARN(LW_REAL_OPS, REAL, MPI_DOUBLE, MPI_FLOAT);
    LEARN(LW_REAL_OPS, C_LONG_DOUBLE, MPI_LONG_DOUBLE);
    LEARN(LW_LOGICAL_OPS, UNSIGNED, MPI_C_BOOL, MPI_CXX_BOOL);
    LEARN(LW_BYTE_OPS, UNSIGNED, MPI_BYTE);
    LEARN(LW_COMPLEX_OPS, OPAQUE, MPI_C_COMPLEX, MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX,
          MPI_C_LONG_DOUBLE_COMPLEX, MPI_CXX_FLOAT_COMPLEX, MPI_CXX_DOUBLE_COMPLEX,
          MPI_CXX_LONG_DOUBLE_COMPLEX);
    LEARN(LW_PAIR_OPS, SIGNED, MPI_2INT, MPI_LONG_INT, MPI_SHORT_INT);
    LEARN(LW_PAIR_OPS, REAL, MPI_DOUBLE_INT, MPI_FLOAT_INT);
    LEARN(LW_PAIR_OPS, C_LONG_DOUBLE, MPI_LONG_DOUBLE_INT);
    LEARN(0, OPAQUE, MPI_PACKED, MPI_WCHAR);
}

static void learn_fortran_types(void)
{
    LEARN(LW_FORTRAN_INTEGER_OPS, SIGNED, MPI_INTEGER);
    LEARN(LW_REAL_OPS, REAL, MPI_REAL, MPI_DOUBLE_PRECISION);
    LEARN(LW_LOGICAL_OPS, OPAQUE, MPI_LOGICAL);
    LEARN(LW_COMPLEX_OPS, OPAQUE, MPI_COMPLEX, MPI_DOUBLE_COMPLEX);
    LEARN(LW_PAIR_OPS, OPAQUE, MPI_2INTEGER);
    LEARN(LW_PAIR_OPS, TWO_REALS, MPI_2REAL, MPI_2DOUBLE_PRECISION);
    /* The sized types are optional. */
#ifdef MPI_INTEGER8
    LEARN(LW_FORTRAN_INTEGER_OPS, SIGNED, MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8);
#endif
#ifdef MPI_REAL8
    LEARN(LW_REAL_OPS, REAL, MPI_REAL4, MPI_REAL8);
    LEARN(LW_COMPLEX_OPS, OPAQUE, MPI_COMPLEX8, MPI_COMPLEX16);
#endif
#ifdef MPI_REAL16
    LEARN(LW_REAL_OPS, OPAQUE, MPI_REAL16);
    LEARN(LW_COMPLEX_OPS, OPAQUE, MPI_COMPLEX32);
#endif
}

#define LEARN_OPERATOR(suffix) \
    (lw_builtin_ops[LW_##suffix] = MPI_##suffix, operator_names[LW_##suffix] = "MPI_" #suffix)

void lw_learn_builtins(void)
{
    learn_c_types();
    learn_fortran_types();
    LEARN_OPERATOR(SUM);
    LEARN_OPERATOR(MAX);
    LEARN_OPERATOR(MIN);
    LEARN_OPERATOR(PROD);
    LEARN_OPERATOR(LAND);
    LEARN_OPERATOR(LOR);
    LEARN_OPERATOR(LXOR);
    LEARN_OPERATOR(BAND);
    LEARN_OPERATOR(BOR);
    LEARN_OPERATOR(BXOR);
    LEARN_OPERATOR(MINLOC);
    LEARN_OPERATOR(MAXLOC);
}

void lw_mark_dense_builtins(void)
{
    for (lw_type *type = lw_builtin_types; type < lw_builtin_types + LW_TYPE_SLOTS; type++)
        type->dense = lw_may_be_dense(type);
}

const char *lw_operator_name(lw_operator which)
{
    return operator_names[which];
}
