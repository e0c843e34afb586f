/* The MPI calls on one light request. Each is given the call's name, and raises its own errors. */
#ifndef LAYER_REQUEST_SINGLE_H
#define LAYER_REQUEST_SINGLE_H

#include <mpi.h>

int light_wait(const char *function, MPI_Request *handle, MPI_Status *status);
int light_test(const char *function, MPI_Request *handle, int *flag, MPI_Status *status);
int light_get_status(const char *function, MPI_Request handle, int *flag, MPI_Status *status);
int light_cancel(const char *function, const MPI_Request *handle);
int light_request_free(const char *function, MPI_Request *handle);

/* The array may also have persistent requests of MPI's own. */
int start_requests(const char *function, int count, MPI_Request handles[]);

/* For a call that takes only requests of MPI's own. At least one of these is light. */
int refuse_light_requests(const char *function, const MPI_Request handles[]);

/* Advance a request, and return whether a wait for it would end at once. */
int test_light(MPI_Request handle);

#endif
