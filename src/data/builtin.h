/* MPI's predefined datatypes and operations, looked up without a call to MPI. */
#ifndef LW_DATA_BUILTIN_H
#define LW_DATA_BUILTIN_H

#include "data/type.h"

/* Handles are not constants in every MPI library, so the tables are filled at the first call. */
void lw_learn_builtins(void);

/* Call this after the setting "device" may have changed. */
void lw_mark_dense_builtins(void);

enum { LW_TYPE_SLOT_BITS = 8, LW_TYPE_SLOTS = 1 << LW_TYPE_SLOT_BITS };

/* An open hash table, in which a size of 0 marks a free slot. */
extern lw_type lw_builtin_types[LW_TYPE_SLOTS];
extern MPI_Op lw_builtin_ops[LW_OPERATORS];

static inline lw_type *lw_type_slot(MPI_Datatype handle)
{
    uint64_t slot = (uint64_t)(uintptr_t)handle * 0x9e3779b97f4a7c15U >> (64 - LW_TYPE_SLOT_BITS);
    while (lw_builtin_types[slot].handle != handle && lw_builtin_types[slot].size > 0)
        slot = (slot + 1) % LW_TYPE_SLOTS;
    return &lw_builtin_types[slot];
}

/* NULL for any other datatype. */
static inline const lw_type *lw_builtin_type(MPI_Datatype handle)
{
    const lw_type *type = lw_type_slot(handle);
    return type->size > 0 ? type : NULL;
}

/* LW_OPERATORS for any other operation. */
static inline lw_operator lw_builtin_operator(MPI_Op handle)
{
    lw_operator which = 0;
    while (which < LW_OPERATORS && lw_builtin_ops[which] != handle)
        which++;
    return which;
}

/* The scalar of a Fortran real of this size. */
lw_scalar lw_real_scalar(size_t size);

const char *lw_operator_name(lw_operator which);

#endif
