/* What --check knows of an MPI call, and of the one that has made a request. */
#ifndef LAYER_OBSERVE_OPERATIONS_H
#define LAYER_OBSERVE_OPERATIONS_H

#include "observe/objects.h"

typedef enum { NO_PARTNER, DESTINATION, SOURCE, ROOT } partner_role;

typedef struct {
    partner_role role;
    int rank, tag;
} partner;

typedef struct {
    const char *function; /* NULL for a request that is not known */
    partner partners[2];
    object_id on;
    program_object *held; /* that object, in an operation that is kept; or NULL */
} operation;

/* Add such as: MPI_Recv (source 1, tag 77) on "ocean" (rank 0 of 3). It calls nothing of MPI's. */
void name_operation(lw_text text, const operation *kept);

/* For a call that has succeeded. The entry stays until another request gets its handle. */
void note_request(operation made_by, MPI_Request request);

/* The caller releases its object. */
operation find_operation(MPI_Request request);

#endif
