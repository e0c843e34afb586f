/* The functions and source lines of a caller, from its module's symbols and debug information. */
#ifndef LW_UTIL_SOURCE_H
#define LW_UTIL_SOURCE_H

#include "util/callers.h"

/* The strings stay for the life of the process. */
typedef struct {
    const char *function; /* as the compiler has named it, or NULL */
    const char *file;     /* or NULL */
    int line;
} lw_source;

/* A caller is several functions if some were inlined. This gives from 1 to `most` of them, the
 * innermost first, and returns their number. One thread at a time may call it. */
int lw_find_source(lw_caller caller, lw_source found[], int most);

#endif
