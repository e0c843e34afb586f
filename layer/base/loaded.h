/* The shared libraries that the process has loaded, those from dlopen included. */
#ifndef LAYER_BASE_LOADED_H
#define LAYER_BASE_LOADED_H

#include <stdbool.h>
#include <stddef.h>

/* Convert it to the function's own type before a call. */
typedef void (*any_function)(void);

/* The definition that the layer's own would hide, or NULL. It looks only in the libraries that come
 * after the layer in the loader's global order. The MPI library is one of them. */
any_function next_function(const char *name);

/* The first definition in any loaded library but the layer that is not `other`, or NULL. */
any_function loaded_function(const char *name, any_function other);

/* The same for a function that is called often. `cache` is static, and starts as NULL. */
typedef _Atomic any_function hidden_function;

static inline any_function find_hidden(hidden_function *cache, const char *name)
{
    if (!*cache)
        *cache = loaded_function(name, NULL);
    return *cache;
}

#define HIDDEN(cache, function) ((__typeof__(function) *)find_hidden(&(cache), #function))

/* The path of the library that a function is in. */
const char *library_of(any_function function);

/* Whether the file name of a loaded library begins with `prefix`. */
bool is_library_loaded(const char *prefix);

#endif
