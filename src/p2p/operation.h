/* One send or one receive of the program's, from its start to its status. */
#ifndef LW_P2P_OPERATION_H
#define LW_P2P_OPERATION_H

#include "p2p/arguments.h"
#include "request/request.h"

typedef struct {
    lw_request request;
    lw_transfer transfer;
    struct lw_holes *holes; /* NULL if the data is dense */
    int rank;               /* of the other member, as the caller gave it */
    bool awaits_memory;     /* a receive that a lack of memory does not take back */
} lw_operation;

/* For a blocking call: run an operation, and record its error. Returns whether it was posted. */
bool lw_run_operation(lw_error *error, const lw_message_args *args, const char *function,
                      MPI_Status *status);

/* Run a send and a receive at once. */
void lw_run_sendrecv(lw_error *error, const lw_message_args *out, const lw_message_args *in,
                     const char *function, MPI_Status *status);

/* Start one for a non-blocking call. After an error this is the null request. */
lwgrp_request lw_submit_transfer(lw_error *error, const lw_message_args *args, const char *function,
                                 MPI_Status *status);

/* The same, but a short send that can end at once needs no request. */
__attribute__((always_inline)) static inline lwgrp_request
lw_submit_operation(lw_error *error, const lw_message_args *args, const char *function,
                    MPI_Status *status)
{
    if (args->action == LW_SENDS && args->rank != MPI_PROC_NULL && args->type->dense) {
        lw_pipe *pipe = lw_pipe_to(args->group->family->endpoint.node, args->address);
        if (pipe && lw_try_send(pipe, &args->envelope, args->buf, args->bytes))
            return LWGRP_REQUEST_SENT;
    }
    return lw_submit_transfer(error, args, function, status);
}

/* The text for the report of a stall. The rank may be MPI_ANY_SOURCE. */
void lw_name_rank(int rank, char text[LW_PARTNER_TEXT]);

#endif
