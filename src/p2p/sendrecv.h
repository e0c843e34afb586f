/* A send and a receive in one blocking call. */
#ifndef LW_P2P_SENDRECV_H
#define LW_P2P_SENDRECV_H

#include "p2p/operation.h"

/* Both have their arguments. `to_self` says that the caller is the partner of both. */
void lw_run_sendrecv(lw_error *error, lw_operation *send, lw_operation *receive, bool to_self,
                     const char *function);

#endif
