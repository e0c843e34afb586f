#define _GNU_SOURCE
#include "base/loaded.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/* ISO C has no cast from an object's address to a function's. POSIX makes their bits the same. */
any_function as_function(void *address)
{
    any_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

static const struct link_map *first_library(void)
{
    struct link_map *program = NULL;
    void *handle = dlopen(NULL, RTLD_LAZY);
    dlinfo(handle, RTLD_DI_LINKMAP, &program);
    dlclose(handle);
    return program->l_next;
}

static bool has_prefix(const char *path, const char *prefix)
{
    const char *slash = strrchr(path, '/');
    return strncmp(slash ? slash + 1 : path, prefix, strlen(prefix)) == 0;
}

any_function loaded_function(const char *name)
{
    for (const struct link_map *library = first_library(); library; library = library->l_next) {
        void *handle = dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD);
        if (!handle)
            continue;
        const any_function found = as_function(dlsym(handle, name));
        dlclose(handle);
        if (found && !has_prefix(library_of(found), "liblwgrp_mpi"))
            return found;
    }
    return NULL;
}

const char *library_of(any_function function)
{
    Dl_info found;
    void *address;
    memcpy(&address, &function, sizeof address);
    return dladdr(address, &found) ? found.dli_fname : "";
}

bool is_library_loaded(const char *prefix)
{
    for (const struct link_map *library = first_library(); library; library = library->l_next)
        if (has_prefix(library->l_name, prefix))
            return true;
    return false;
}
