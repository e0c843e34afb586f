/** @file
 * What a program or a site may set.
 *
 * Two environment variables are read at the first call, and must be alike on all members,
 * which lwgrp_comm_create() checks:
 * LWGRP_TUNE, which holds a string for lwgrp_tune(), and LWGRP_CHECK, which when 1 makes members
 * compare their arguments before each collective. It also reports what is left over at the end, and
 * a wait that lasts longer than the setting "stall", which is 10 seconds by default.
 *
 * LWGRP_PROGRESS=thread starts the thread of lwgrp_progress_thread(). It may differ among members.
 *
 * lwgrp_comm_create() reads three more, each time. Members are on one node when their host names
 * and their LWGRP_NODE are equal. Members of a node are in one domain, near the same memory, when
 * their LWGRP_DOMAIN are equal; without it, when they are bound within the same NUMA node. With
 * LWGRP_VERBOSE=1, rank 0 prints the nodes and domains that were found, and whether they share
 * memory. The setting "shared=0" turns shared memory off for later families.
 */
#ifndef LWGRP_SETTINGS_H
#define LWGRP_SETTINGS_H

#include "api.h"

/** The one tag that borrowed groups and all descriptor functions send on.
 *
 * The program may set it between calls, alike on all members, to any value from 0 to 32767.
 */
LWGRP_API int LWGRP_MSG_TAG_0;

/** Force algorithms or move thresholds.
 *
 * Local. All members must apply the same settings, while no operation is pending and no other
 * thread is in the library. Each call starts again from the defaults and LWGRP_TUNE. A call that
 * fails changes nothing, and its message lists the valid names or values.
 *
 * @param settings  comma-separated, such as "allreduce=recursive,bcast.long=64K"; may be ""
 */
LWGRP_API int lwgrp_tune(const char *settings);

/** Read a setting of lwgrp_tune() that is a number, such as "stall". Local.
 *
 * Any other name is MPI_ERR_ARG.
 */
LWGRP_API int lwgrp_threshold(const char *name, MPI_Count *value);

/** List the algorithms that lwgrp_tune() can force on a call. Local.
 *
 * A forced algorithm that cannot serve a call, as halving cannot serve an operation that does not
 * commute, gives way to the automatic choice.
 *
 * @param call   a collective's name, such as "allreduce", or "split"
 * @param index  from 0
 * @param name   that algorithm's name, or NULL past the last
 */
LWGRP_API int lwgrp_algorithm_name(const char *call, int index, const char **name);

/** Read one of the calling process's totals since it started. Local.
 *
 * - "shared.written": bytes of data that it wrote to shared memory
 * - "shared.read": bytes of data that it read from shared memory, or pulled from another process
 * - "shared.read_far": those of them that came from a member of another domain
 * - "shared.records": records of any kind that it put into other members' rings
 * - "mpi.messages" and "mpi.bytes": what the library sent through MPI, its own headers included
 *
 * Any other name is MPI_ERR_ARG.
 */
LWGRP_API int lwgrp_counter(const char *name, MPI_Count *value);

#endif
