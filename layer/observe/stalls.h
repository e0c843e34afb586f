/* --check's line for a process that stays in one blocking call.
 *
 * A thread notes each such call in its *watch*. Another thread, which calls nothing of MPI's, looks
 * at the watches four times a second. So the calls themselves run as they would without it.
 */
#ifndef LAYER_OBSERVE_STALLS_H
#define LAYER_OBSERVE_STALLS_H

#include "observe/operations.h"

void start_watching(MPI_Count patience);
void stop_watching(void);

/* `caller` is the address that the wrapper returns to. A call from a callback takes the place of
 * the one that it is in. */
void begin_watch(operation call, const void *caller);
void end_watch(void);

/* Watch the calling thread's MPI_Finalize again, after the program's callbacks. */
void resume_watch_of_finalize(void);

/* Say which requests the watched call waits for. If it needs them all, this keeps that up to date,
 * and so may wait for all but one. It completes none. */
void watch_requests(int count, const MPI_Request requests[], bool needs_all);

#endif
