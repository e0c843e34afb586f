/* Gathers, scatters and alltoalls whose two buffers have different datatypes.
 *
 * The library takes one datatype from each member. So the caller's data is first copied from the
 * send buffer to the receive buffer, and the call then works in place.
 */
#ifndef LWPY_OWN_BLOCK_H
#define LWPY_OWN_BLOCK_H

#include "call.h"

typedef enum { LWPY_GATHER, LWPY_SCATTER, LWPY_ALLGATHER, LWPY_ALLTOALL } lwpy_pattern;

/* Both buffers must have a datatype. Does nothing for two types of numbers, which lwpy_share_type()
 * then accepts or refuses. */
bool lwpy_copy_own_block(const lwpy_call *call, lwpy_buffer *send, lwpy_buffer *recv,
                         lwpy_pattern pattern);

#endif
