/* Learning what the library needs to know of any datatype. */
#ifndef LW_DATA_DESCRIBE_H
#define LW_DATA_DESCRIBE_H

#include "data/builtin.h"

/* How a type was made, and how many arguments of each kind that took. */
typedef struct {
    int combiner;
    int integers, addresses, types;
} lw_type_envelope;

/* The combiner of a type whose arguments are not worth reading. */
enum { LW_OPAQUE = -1 };

bool lw_open_envelope(lw_error *error, MPI_Datatype handle, lw_type_envelope *e);

bool lw_describe_other(lw_error *error, MPI_Datatype handle, lw_type *type);

/* Describe any datatype but MPI_DATATYPE_NULL. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the type is built */
static inline bool lw_describe(lw_error *error, MPI_Datatype handle, lw_type *type)
{
    const lw_type *builtin = lw_builtin_type(handle);
    if (!builtin)
        return lw_describe_other(error, handle, type);
    *type = *builtin;
    return true;
}

#endif
