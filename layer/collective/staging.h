/* An alltoall or alltoallv with two datatypes, as one on packed bytes.
 *
 * lwgrp takes one datatype in these calls. A member cannot turn to alltoallw instead, because it
 * does not know whether the others have two types as well. A side with a predefined type that has
 * no holes is used where it lies. Any other side gets a packed copy.
 */
#ifndef LAYER_COLLECTIVE_STAGING_H
#define LAYER_COLLECTIVE_STAGING_H

#include "collective/collective.h"

/* Give the run its staging, and `packed` the sides to send and receive in place of the call's.
 * end_staging() must follow, even after an error. */
int begin_staging(const collective *call, collective_run *run, collective *packed);

/* For a run that has a staging: unpack it if `result` is MPI_SUCCESS, and free it. */
int end_staging(const collective *call, collective_run *run, int result);

#endif
