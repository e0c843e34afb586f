/* The shared libraries that the process has loaded, those from dlopen included. */
#ifndef LAYER_BASE_LOADED_H
#define LAYER_BASE_LOADED_H

#include <stdbool.h>
#include <stddef.h>

/* Convert it to the function's own type before a call. */
typedef void (*any_function)(void);

/* For the result of dlsym. */
any_function as_function(void *address);

/* Gives the function of that name, or NULL. */
typedef any_function (*function_finder)(const char *name);

/* The first definition in any loaded library but the layer, or NULL. */
any_function loaded_function(const char *name);

/* The same for a function that is called often. `cache` is static, and starts as NULL. */
typedef _Atomic any_function hidden_function;

static inline any_function find_hidden(hidden_function *cache, const char *name)
{
    if (!*cache)
        *cache = loaded_function(name);
    return *cache;
}

/* The function that the core's wrap_`name` stands before, whose own name begins with `prefix`. */
#define HIDDEN(cache, prefix, name) \
    ((__typeof__(wrap_##name) *)find_hidden(&(cache), #prefix #name))

/* The path of the library that a function is in. */
const char *library_of(any_function function);

/* Whether the file name of a loaded library begins with `prefix`. */
bool is_library_loaded(const char *prefix);

#endif
