#define _GNU_SOURCE
#include "base/loaded.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/* ISO C has no cast from an object's address to a function's. POSIX makes their bits the same. */
static any_function as_function(void *address)
{
    any_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

any_function next_function(const char *name)
{
    return as_function(dlsym(RTLD_NEXT, name));
}

static const struct link_map *first_library(void)
{
    struct link_map *program = NULL;
    void *handle = dlopen(NULL, RTLD_LAZY);
    dlinfo(handle, RTLD_DI_LINKMAP, &program);
    dlclose(handle);
    return program->l_next;
}

static bool is_in_layer(const void *address)
{
    static const char landmark;
    Dl_info found;
    Dl_info own;
    return dladdr(address, &found) && dladdr(&landmark, &own) && found.dli_fbase == own.dli_fbase;
}

any_function loaded_function(const char *name, any_function other)
{
    for (const struct link_map *library = first_library(); library; library = library->l_next) {
        void *handle = dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD);
        if (!handle)
            continue;
        void *address = dlsym(handle, name);
        dlclose(handle);
        if (address && as_function(address) != other && !is_in_layer(address))
            return as_function(address);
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
    for (const struct link_map *library = first_library(); library; library = library->l_next) {
        const char *slash = strrchr(library->l_name, '/');
        if (strncmp(slash ? slash + 1 : library->l_name, prefix, strlen(prefix)) == 0)
            return true;
    }
    return false;
}
