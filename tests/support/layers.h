/* MPI's point-to-point calls, made to use the freedom that the standard gives them.
 *
 *     LWGRP_TEST_LAYER=synchronous   no send completes before its receive is posted
 *     LWGRP_TEST_LAYER=delayed       completions come late and out of order, by LWGRP_TEST_SEED
 *     LWGRP_TEST_LAYER=probing       synchronous, and errors are not fatal, so the library probes
 */
#ifndef TESTS_LAYERS_H
#define TESTS_LAYERS_H

#include <stdatomic.h>
#include <stdbool.h>

void choose_layer(void);

/* Whether MPI buffers short messages. If not, the library's short sends may wait too. */
bool mpi_buffers(void);

/* Unless 0, this is MPI_TAG_UB. Each test starts from LWGRP_TEST_TAG_UB. */
extern int tag_limit;

/* Whether MPI_Pack leaves out the last byte, as MPICH 4.0 sometimes does. */
extern bool packs_short;

/* When it blows, as in burn(), that send or receive fails with MPI_ERR_INTERN and is not posted. */
extern atomic_long post_fuse;

/* If set, a wait, test or probe that finds nothing done asks this, and on true fails with
 * MPI_ERR_INTERN. It ends a member whose peer will never answer. Sends are buffered meanwhile,
 * since they cannot be taken back, so the test must attach a buffer. MPI_Comm_create and its
 * _group form could not be ended, so they give a copy of MPI_COMM_SELF.
 */
extern bool (*give_up)(void);

/* Receive the messages that the library has matched meanwhile, and has then left. */
void throw_out_matched(void *bin, int bytes);

#endif
