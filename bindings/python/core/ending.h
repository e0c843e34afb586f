/* What happens to pending operations when Python exits, and in MPI_Finalize. */
#ifndef LWPY_ENDING_H
#define LWPY_ENDING_H

#include "call.h"

/* The calls in which the library may first arrange work of its own for MPI_Finalize. */
typedef enum { LWPY_BORROWED, LWPY_CREATED, LWPY_STARTED_THREAD, LWPY_N_OCCASIONS } lwpy_occasion;

/* Call this after each of them. MPI_Finalize runs the newest callback first, and this module's must
 * come before the library's, which would wait for the progress thread while holding the GIL.
 */
void lwpy_watch_finalize(lwpy_occasion occasion);

/* For the module atexit. */
PyObject *lwpy_before_exit(PyObject *module, PyObject *nothing);

#endif
