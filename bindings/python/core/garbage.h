/* Groups and pending operations that Python has let go of.
 *
 * The garbage collector can run on any thread, even inside a user-defined operation while the
 * library holds its locks. So it only puts them on lists. The next call of a method frees them,
 * and MPI_Finalize frees the rest. The GIL guards the lists.
 */
#ifndef LWPY_GARBAGE_H
#define LWPY_GARBAGE_H

#include "call.h"

void lwpy_release_group(lwpy_group *group);

/* Take over a pending call. Its buffers stay alive until its operation has finished. */
void lwpy_drop(lwpy_call *call);

void lwpy_collect_garbage(void);

/* The two halves of freeing the groups. The second must run without the GIL. */
lwpy_group *lwpy_take_unused_groups(void);
void lwpy_free_groups(lwpy_group *groups);

#endif
