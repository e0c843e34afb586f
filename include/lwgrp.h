/** @file
 * Lightweight process groups for MPI programs: the one header to include.
 *
 * Throughout, P is a group's size, q is ceil(log2 P), a *rank* is a place in a group and an
 * *address* is a rank in the MPI communicator that the group travels on.
 *
 * - Every function returns #LWGRP_SUCCESS or an MPI error class; see lwgrp/errors.h.
 * - There is no init or finalize call.
 * - A collective means what its MPI namesake means, with ranks, roots and array indices taken in
 *   the group. On the null group it does nothing and succeeds.
 * - A split of the null group, and any constructor that fails, gives the null group.
 * - Buffers are in host memory, and communicators are intracommunicators.
 * - Any of the structs may be moved by assignment.
 */
#ifndef LWGRP_H
#define LWGRP_H

#include "lwgrp/algorithms.h"
#include "lwgrp/blocks.h"
#include "lwgrp/chain.h"
#include "lwgrp/collectives.h"
#include "lwgrp/comm.h"
#include "lwgrp/errors.h"
#include "lwgrp/extending.h"
#include "lwgrp/logchain.h"
#include "lwgrp/logring.h"
#include "lwgrp/messages.h"
#include "lwgrp/nonblocking.h"
#include "lwgrp/request.h"
#include "lwgrp/ring.h"
#include "lwgrp/settings.h"
#include "lwgrp/sparse.h"
#include "lwgrp/version.h"

#endif
