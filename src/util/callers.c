#define _GNU_SOURCE
#include "util/callers.h"

#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

enum { MOST_MODULES = 512, MOST_FRAMES = 64 };

/* Only those that have been on a stack. */
static lw_module modules[MOST_MODULES];
static int module_count;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* The static library's code is a section of its own, for which the linker defines these. */
extern const char lw_code_start[] __asm__("__start_lwgrp_text") __attribute__((weak));
extern const char lw_code_end[] __asm__("__stop_lwgrp_text") __attribute__((weak));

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

static lw_module *module_at(uintptr_t address)
{
    search s = {address, known_module_at(address)};
    if (!s.found)
        dl_iterate_phdr(visit_module, &s);
    return s.found;
}

/* Another library may now be where an unloaded one was. */
static int forget_if_any_unloaded(struct dl_phdr_info *loaded, size_t size, void *data)
{
    static unsigned long long unloaded;
    (void)size;
    (void)data;
    for (int i = 0; i < module_count && loaded->dlpi_subs != unloaded; i++)
        modules[i].end = modules[i].start;
    unloaded = loaded->dlpi_subs;
    return true;
}

typedef struct {
    lw_callers *callers;
    int most, frames;
} unwinding;

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *data)
{
    unwinding *u = data;
    const uintptr_t address = _Unwind_GetIP(frame) - 1;
    const bool is_own = address >= (uintptr_t)lw_code_start && address < (uintptr_t)lw_code_end;
    lw_module *module = is_own ? NULL : module_at(address);
    if (module && !module->is_hidden)
        u->callers->of[u->callers->count++] = (lw_caller){module, address - module->base};
    return u->callers->count < u->most && ++u->frames < MOST_FRAMES ? _URC_NO_REASON
                                                                    : _URC_END_OF_STACK;
}

void lw_find_callers(lw_callers *callers, int most)
{
    callers->count = 0;
    pthread_mutex_lock(&mutex);
    dl_iterate_phdr(forget_if_any_unloaded, NULL);
    _Unwind_Backtrace(visit_frame, &(unwinding){callers, most, 0});
    pthread_mutex_unlock(&mutex);
}

void lw_find_callers_at(lw_callers *callers, int most, const void *return_address)
{
    const uintptr_t address = (uintptr_t)return_address - 1;
    pthread_mutex_lock(&mutex);
    lw_module *module = module_at(address);
    const bool is_in_program = module && module->is_program;
    if (is_in_program)
        callers->of[0] = (lw_caller){module, address - module->base};
    pthread_mutex_unlock(&mutex);
    callers->count = is_in_program;
    if (!is_in_program)
        lw_find_callers(callers, most);
}
