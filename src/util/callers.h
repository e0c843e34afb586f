/* Who has called: the first functions on the stack that are neither lwgrp's nor MPI's.
 *
 * A caller is kept as a file and an offset, so it can be named after its library has been unloaded.
 */
#ifndef LW_UTIL_CALLERS_H
#define LW_UTIL_CALLERS_H

#include "util/modules.h"

typedef struct {
    lw_module *module;
    uintptr_t offset; /* within the instruction that makes the call */
} lw_caller;

/* A place shows three. The library's C++ interface may take up as many again. */
enum { LW_CALLERS_SHOWN = 3, LW_MOST_CALLERS = 6 };

/* The innermost first. */
typedef struct {
    int count;
    lw_caller of[LW_MOST_CALLERS];
} lw_callers;

/* Unwind the stack, for up to `most` callers. */
void lw_find_callers(lw_callers *callers, int most);

/* The same, but far quicker if the address that the entry point returns to is in the program
 * itself. That is then the only caller. */
void lw_find_callers_at(lw_callers *callers, int most, const void *return_address);

#endif
