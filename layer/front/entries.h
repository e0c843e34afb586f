/* The functions that the front exports. generator/front.py writes them.
 *
 * Each is one jump through a pointer. Until the first call, that points to a function which calls
 * bind_to_mpi().
 */
#ifndef LAYER_FRONT_ENTRIES_H
#define LAYER_FRONT_ENTRIES_H

#include <stddef.h>

typedef struct {
    const char *in_core; /* the name of the core's function */
    void *jump;       /* the address of the pointer for PMPI_X, or for a routine with one pointer */
    const char *name; /* "PMPI_X", or NULL for such a routine */
    void *first_jump; /* the address of the pointer for MPI_X */
} entry;

extern const entry entries[];
extern const size_t entry_count;

/* Set all the pointers. If that cannot be done, print one line and end the process. */
void bind_to_mpi(void);

#endif
