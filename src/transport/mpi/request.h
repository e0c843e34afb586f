/* Testing the MPI requests that are pending, at a cost that does not grow with their number.
 *
 * MPI advances all its requests in any of its calls, so a request is tested only to learn of its
 * end. One that a caller waits for is tested in each poll. The others are *watched*: a poll tests
 * the next batch of them, in turn.
 */
#ifndef LW_TRANSPORT_MPI_REQUEST_H
#define LW_TRANSPORT_MPI_REQUEST_H

#include "transport/common/transfer.h"

/* Many receives may depend on an inbox, so those have their own turns. */
extern lw_list lw_watched_inboxes, lw_watched_requests;

enum { LW_MPI_BATCH = 16 };

/* Both do nothing if it is so already. */
void lw_mpi_watch(lw_list *list, lw_mpi_request *request);
void lw_mpi_stop_watching(lw_mpi_request *request);

/* Test one request, or wait for it, and call its `end` if it has ended. Returns whether it had. */
bool lw_mpi_test(lw_mpi_request *request, bool blocks);

/* Cancel a receive, and wait for MPI's verdict. Returns false if it had met a message, and has then
 * called its `end`. */
bool lw_mpi_take_back(lw_mpi_request *receive);

/* What a poll tests beside the awaited request. */
typedef enum { LW_NOTHING_ELSE, LW_INBOXES, LW_ALL_KINDS } lw_reach;

typedef enum { LW_NONE_TESTED, LW_NONE_ENDED, LW_SOME_ENDED } lw_mpi_outcome;

/* `awaited` may be NULL. If `may_block` and few requests are pending, this waits until one of them
 * ends. */
lw_mpi_outcome lw_mpi_poll(lw_mpi_request *awaited, lw_reach reach, bool may_block);

#endif
