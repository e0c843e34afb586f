/* MPI's tool interface takes the address of a handle as a plain pointer. A variable or an event
 * that belongs to a communicator or a request is MPI's own, so a light handle has none. */
#ifndef LAYER_REAL_TOOLS_H
#define LAYER_REAL_TOOLS_H

#include <stdbool.h>

/* Whether the variable or event with this index would be bound to a light handle. */
bool binds_cvar_to_light(int index, const void *handle);
bool binds_pvar_to_light(int index, const void *handle);
bool binds_event_to_light(int index, const void *handle);

#endif
