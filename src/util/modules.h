/* The files of code that a process has loaded. Only one thread at a time may call these. */
#ifndef LW_UTIL_MODULES_H
#define LW_UTIL_MODULES_H

#include <stdbool.h>
#include <stdint.h>

/* The program, or a shared library. It stays for the life of the process. */
typedef struct {
    char *name; /* without its folder */
    char *path;
    uintptr_t base, start, end; /* the last two are equal unless it is known to be loaded */
    bool is_program;
    bool is_hidden;       /* it belongs to MPI, lwgrp or the C library */
    struct Dwfl *session; /* these two are for util/source.c */
    struct Dwfl_Module *symbols;
} lw_module;

/* NULL if no file has this address. */
lw_module *lw_module_at(uintptr_t address);

/* Another library may now be where an unloaded one was. Returns whether that may be so. */
bool lw_forget_addresses_if_any_unloaded(void);

#endif
