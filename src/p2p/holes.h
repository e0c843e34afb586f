/* A message whose data has holes. It goes as rows, or through MPI in the caller's own datatype, or
 * else through a packed copy. */
#ifndef LW_P2P_HOLES_H
#define LW_P2P_HOLES_H

#include "p2p/arguments.h"

typedef struct lw_holes lw_holes;

/* Give a transfer, whose other fields are set, the payload for such data. NULL after an error. */
lw_holes *lw_prepare_holes(lw_error *error, const lw_message_args *args, lw_transfer *transfer);

/* For a receive that has succeeded. An error becomes the transfer's. */
void lw_unpack_holes(lw_holes *holes, lw_transfer *receive);

void lw_free_holes(lw_holes *holes);

#endif
