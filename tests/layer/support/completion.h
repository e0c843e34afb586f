/* MPI's eight waits and tests, behind one signature. */
#ifndef TESTS_LAYER_COMPLETION_H
#define TESTS_LAYER_COMPLETION_H

#include <mpi.h>

typedef enum {
    BY_WAIT,
    BY_TEST,
    BY_WAITALL,
    BY_TESTALL,
    BY_WAITANY,
    BY_TESTANY,
    BY_WAITSOME,
    BY_TESTSOME,
    COMPLETIONS
} Completion;

enum { MOST_REQUESTS = 16 };

/* Call that function until no request is active, and check what each call says and does.
 *
 * statuses[i] belongs to requests[i]. The `any` and `some` functions leave it unchanged if the
 * request was null or inactive. Returns what the last call that failed returned, or MPI_SUCCESS.
 */
int complete_all(Completion how, int n, MPI_Request requests[], MPI_Status statuses[]);

#endif
