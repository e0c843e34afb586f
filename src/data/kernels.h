/* Vectorised loops for the built-in operations on packed C types. */
#ifndef LW_DATA_KERNELS_H
#define LW_DATA_KERNELS_H

#include <stddef.h>

/* out = left op right, over `bytes`, at any alignment. out may be left or right. */
typedef void lw_kernel(void *out, const void *left, const void *right, size_t bytes);

typedef enum {
    LW_SUM,
    LW_MAX,
    LW_MIN,
    LW_PROD,
    LW_LAND,
    LW_LOR,
    LW_LXOR,
    LW_BAND,
    LW_BOR,
    LW_BXOR,
    LW_MINLOC,
    LW_MAXLOC,
    LW_OPERATORS
} lw_operator;

typedef enum {
    LW_NO_SCALAR,
    LW_I8,
    LW_I16,
    LW_I32,
    LW_I64,
    LW_U8,
    LW_U16,
    LW_U32,
    LW_U64,
    LW_F32,
    LW_F64,
    LW_LONG_DOUBLE,
    LW_TWO_F32, /* Fortran's pairs, whose index is a real number too */
    LW_TWO_F64,
    LW_SCALARS
} lw_scalar;

/* NULL where there is none. For MINLOC and MAXLOC, an index follows each value. */
extern lw_kernel *const lw_kernels[LW_SCALARS][LW_OPERATORS];

#endif
