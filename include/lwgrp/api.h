/** @file
 * What every other header needs: MPI's types, and the mark of a public name.
 *
 * The installed copy also refuses to compile with an MPI that does not match the library's.
 */
#ifndef LWGRP_API_H
#define LWGRP_API_H

#include <mpi.h>

/** @def LWGRP_API
 * Gives a declaration C linkage and exports it from the library.
 */
#ifdef __cplusplus
#define LWGRP_API extern "C" __attribute__((visibility("default")))
#else
#define LWGRP_API extern __attribute__((visibility("default")))
#endif

#endif
