/* The waits and tests on arrays, in which light requests and MPI's own may be mixed. Each is given
 * the MPI call's name, and raises its own errors. */
#ifndef LAYER_REQUEST_MULTIPLE_H
#define LAYER_REQUEST_MULTIPLE_H

#include "request/progress.h"

/* Whether the layer has a part in a call on this array. MPI reports a bad count or array. */
static inline bool concerns_layer(int count, const MPI_Request handles[])
{
    return atomic_load_explicit(&expects_operations, memory_order_relaxed) && layer_is_on &&
           count > 0 && handles && (has_light_request(count, handles) || must_poll());
}

int wait_for_all(const char *function, int count, MPI_Request handles[], MPI_Status *statuses);
int wait_for_any(const char *function, int count, MPI_Request handles[], int *index,
                 MPI_Status *status);
int wait_for_some(const char *function, int count, MPI_Request handles[], int *outcount,
                  int indices[], MPI_Status *statuses);

/* `changed` is `handles` in a test. It is NULL in MPI_Request_get_status_all and its like, which
 * complete nothing. */
int test_all(const char *function, MPI_Request changed[], int count, const MPI_Request handles[],
             int *flag, MPI_Status *statuses);
int test_any(const char *function, MPI_Request changed[], int count, const MPI_Request handles[],
             int *index, int *flag, MPI_Status *status);
int test_some(const char *function, MPI_Request changed[], int count, const MPI_Request handles[],
              int *outcount, int indices[], MPI_Status *statuses);

#endif
