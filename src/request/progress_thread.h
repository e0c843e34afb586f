/* The library's own thread, which advances pending requests while the program is elsewhere. */
#ifndef LW_REQUEST_PROGRESS_THREAD_H
#define LW_REQUEST_PROGRESS_THREAD_H

#include "base/error.h"

/* Start the thread, unless it is running. The library must know MPI's thread level by now. */
bool lw_start_progress_thread(lw_error *error);

/* Stop the thread if it is running, and wait for its end. */
void lw_stop_progress_thread(void);

#endif
