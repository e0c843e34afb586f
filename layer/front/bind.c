/* The *front* is the library that a program preloads or links. It names no MPI library, because the
 * loader would then put that one in the place of the one that a program loads later, as Python
 * does.
 *
 * At the first MPI call the front finds the program's MPI library, checks it, and loads the *core*,
 * which is the rest of the layer. A call then goes this way:
 *
 *     MPI_X  -->  a profiling tool, if the program links one  -->  PMPI_X  -->  the core  -->  MPI
 */
#define _GNU_SOURCE
#include "base/loaded.h"
#include "front/entries.h"
#include "front/identity.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *mpi_library;

static void *expect_loaded(void *result)
{
    if (!result) {
        fprintf(stderr, "lwgrp: the layer cannot start: %s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    return result;
}

/* Every MPI library has this function, and no program needs a tool to replace it. */
static const char landmark[] = "PMPI_Get_library_version";

/* The linker drops the MPI library from a program if the front has all the functions that it calls.
 * RTLD_GLOBAL lets the core find the library's objects. */
static void open_mpi_library(void)
{
    const any_function found = loaded_function(landmark);
    mpi_library =
        expect_loaded(dlopen(found ? library_of(found) : MPI_OF_BUILD, RTLD_LAZY | RTLD_GLOBAL));
}

/* The definition that the front hides, or NULL. */
static any_function next_function(const char *name)
{
    void *address = dlsym(RTLD_NEXT, name);
    return as_function(address ? address : dlsym(mpi_library, name));
}

/* The front's path is relative if LD_PRELOAD had it so, and the program may change its folder. */
static char core_path[PATH_MAX];

__attribute__((constructor)) static void find_core(void)
{
    char folder[PATH_MAX - sizeof CORE_FILE] = "";
    char *front = realpath(library_of(find_core), NULL);
    if (front)
        snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(front, '/') + 1 - front), front);
    snprintf(core_path, sizeof core_path, "%s%s", folder, CORE_FILE);
    free(front);
}

/* A tool defines MPI_X alone, and passes the call on to PMPI_X. */
static any_function tool_for(const char *shifted_name)
{
    const any_function plain = next_function(shifted_name + 1);
    const any_function shifted = next_function(shifted_name);
    const bool is_tool =
        plain && shifted && plain != shifted && strcmp(library_of(plain), library_of(shifted)) != 0;
    return is_tool ? plain : NULL;
}

static void bind_once(void)
{
    open_mpi_library();
    check_mpi_library(mpi_library);
    /* The constructor of another library may start MPI before that of the front has run. */
    if (!*core_path)
        find_core();
    void *core = expect_loaded(dlopen(core_path, RTLD_LAZY | RTLD_LOCAL));
    const any_function start = as_function(expect_loaded(dlsym(core, "wrap_mpi")));
    ((void (*)(function_finder))start)(next_function);

    for (const entry *e = entries; e < entries + entry_count; e++) {
        const any_function wrapper = as_function(expect_loaded(dlsym(core, e->in_core)));
        memcpy(e->jump, &wrapper, sizeof wrapper);
        if (e->name) {
            const any_function tool = tool_for(e->name);
            memcpy(e->first_jump, tool ? &tool : &wrapper, sizeof wrapper);
        }
    }
}

void bind_to_mpi(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, bind_once);
}
