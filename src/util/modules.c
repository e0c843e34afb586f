#define _GNU_SOURCE
#include "util/modules.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MODULES = 512 };

/* Only those that have been on a stack. */
static lw_module modules[MOST_MODULES];
static int module_count;

static bool is_hidden(const char *name)
{
    static const char *const prefixes[] = {"liblwgrp",   "libmpi.",    "libmpi_",  "libmpich",
                                           "libmpifort", "libmpicxx",  "libopen-", "mca_",
                                           "libc.so",    "libpthread", "libasan",  "libtsan"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static lw_module *module_for(const char *loaded_name)
{
    const bool is_program = !*loaded_name;
    char *path = realpath(is_program ? "/proc/self/exe" : loaded_name, NULL);
    path = path ? path : strdup(loaded_name);
    for (lw_module *m = modules; path && m < modules + module_count; m++) {
        if (strcmp(m->path, path) == 0) {
            free(path);
            return m;
        }
    }
    const char *shown = is_program && path ? path : loaded_name;
    char *name = strdup(strrchr(shown, '/') ? strrchr(shown, '/') + 1 : shown);
    if (!path || !name || module_count == MOST_MODULES) {
        free(path);
        free(name);
        return NULL;
    }
    modules[module_count] = (lw_module){name, path, .is_program = is_program,
                                        .is_hidden = !is_program && is_hidden(name)};
    return &modules[module_count++];
}

typedef struct {
    uintptr_t address;
    lw_module *found;
} search;

static int visit_module(struct dl_phdr_info *loaded, size_t size, void *data)
{
    search *s = data;
    (void)size;
    for (int i = 0; i < loaded->dlpi_phnum; i++) {
        const uintptr_t start = loaded->dlpi_addr + loaded->dlpi_phdr[i].p_vaddr;
        const uintptr_t bytes = loaded->dlpi_phdr[i].p_memsz;
        if (loaded->dlpi_phdr[i].p_type != PT_LOAD || s->address - start >= bytes)
            continue;
        if ((s->found = module_for(loaded->dlpi_name))) {
            s->found->base = loaded->dlpi_addr;
            s->found->start = start;
            s->found->end = start + bytes;
        }
        return true;
    }
    return false;
}

static lw_module *known_module_at(uintptr_t address)
{
    for (lw_module *m = modules; m < modules + module_count; m++)
        if (address >= m->start && address < m->end)
            return m;
    return NULL;
}

lw_module *lw_module_at(uintptr_t address)
{
    search s = {address, known_module_at(address)};
    if (!s.found)
        dl_iterate_phdr(visit_module, &s);
    return s.found;
}

static int count_unloaded(struct dl_phdr_info *loaded, size_t size, void *count)
{
    (void)size;
    *(unsigned long long *)count = loaded->dlpi_subs;
    return true;
}

bool lw_forget_addresses_if_any_unloaded(void)
{
    static unsigned long long unloaded;
    const unsigned long long before = unloaded;
    dl_iterate_phdr(count_unloaded, &unloaded);
    for (int i = 0; i < module_count && unloaded != before; i++)
        modules[i].end = modules[i].start;
    return unloaded != before;
}
