/* One send or one receive of the program's, from its start to its status. */
#ifndef LW_P2P_OPERATION_H
#define LW_P2P_OPERATION_H

#include "p2p/arguments.h"
#include "sched/light.h"

typedef struct {
    lw_light_request light; /* first, so that a pointer to it is one to the operation */
    lw_message_args args;
    lw_transfer transfer;
    char *packed; /* stands in for data with holes */
    bool is_request;
} lw_operation;

/* For a blocking call: run an operation that has its arguments, and record its error. */
void lw_run_operation(lw_error *error, lw_operation *operation, const char *function);

/* The same in three steps. Each must follow if the one before has succeeded, except that a prepared
 * operation may be abandoned. Until it is posted, it has sent and received nothing. */
bool lw_prepare_operation(lw_error *error, lw_operation *operation, const char *function);
bool lw_post_operation(lw_error *error, lw_operation *operation);
void lw_finish_operation(lw_error *error, lw_operation *operation);
void lw_abandon_operation(lw_operation *operation);

/* Start one for a non-blocking call. After an error this is the null request. */
lwgrp_request lw_submit_operation(lw_error *error, const lw_message_args *args,
                                  const char *function);

/* The receive that a request stands for, or NULL. */
lw_operation *lw_receive_of(lwgrp_request request);

/* The status may be MPI_STATUS_IGNORE. As in MPI, these leave its MPI_ERROR as it is. */
void lw_fill_status(MPI_Status *status, int source, int tag, size_t bytes);
void lw_fill_cancelled_status(MPI_Status *status);

#endif
