/* The shared libraries that the process has loaded, those from dlopen included. */
#ifndef LAYER_BASE_LOADED_H
#define LAYER_BASE_LOADED_H

#include <stdbool.h>

/* Convert it to the function's own type before a call. */
typedef void (*any_function)(void);

/* The definition that the layer's own would hide, or NULL. It looks only in the libraries that come
 * after the layer in the loader's global order. The MPI library is one of them. */
any_function next_function(const char *name);

/* The first definition in any loaded library but the layer that is not `other`, or NULL. */
any_function loaded_function(const char *name, any_function other);

/* Whether the file name of a loaded library begins with `prefix`. */
bool is_library_loaded(const char *prefix);

#endif
