/* The waits and tests on arrays, in which light requests and MPI's own may be mixed. Each is given
 * the MPI call's name, and raises its own errors. */
#ifndef LAYER_REQUEST_MULTIPLE_H
#define LAYER_REQUEST_MULTIPLE_H

#include "request/progress.h"

typedef enum {
    WAITS,
    TESTS,
    LOOKS /* as MPI_Request_get_status_all and its like: no request is completed */
} completion;

/* Whether the layer has a part in a call on this array. MPI reports a bad count or array. */
static inline bool concerns_layer(int count, const MPI_Request handles[])
{
    return atomic_load_explicit(&expects_operations, memory_order_relaxed) && layer_is_on &&
           count > 0 && handles && (must_poll() || has_light_request(count, handles));
}

/* `flag` is not NULL in a wait either. */
int complete_all(const char *function, completion how, int count, const MPI_Request handles[],
                 int *flag, MPI_Status *statuses);
int complete_any(const char *function, completion how, int count, const MPI_Request handles[],
                 int *index, int *flag, MPI_Status *status);
int complete_some(const char *function, completion how, int count, const MPI_Request handles[],
                  int *outcount, int indices[], MPI_Status *statuses);

#endif
