/* One send or one receive of the program's, from its start to its status. */
#ifndef LW_P2P_OPERATION_H
#define LW_P2P_OPERATION_H

#include "p2p/arguments.h"
#include "sched/request.h"

typedef struct {
    lw_request request;
    lw_message_args args;
    lw_transfer transfer;
    char *packed; /* stands in for data with holes, unless the transfer can use `rows` */
    lw_rows rows;
} lw_operation;

/* For a blocking call: run an operation that has its arguments, and record its error. Returns
 * whether it has been posted. */
bool lw_run_operation(lw_error *error, lw_operation *operation, const char *function);

/* The same in three steps. Each must follow if the one before has succeeded, except that a prepared
 * operation may be dropped. Until it is posted, it has sent and received nothing. `may_block` says
 * that the call posts nothing after this one. */
bool lw_prepare_operation(lw_error *error, lw_operation *operation, const char *function);
bool lw_post_operation(lw_operation *operation, bool may_block);
void lw_finish_operation(lw_operation *operation);
void lw_drop_operation(lw_operation *operation);

/* Start one for a non-blocking call. After an error this is the null request. */
lwgrp_request lw_submit_operation(lw_error *error, const lw_message_args *args,
                                  const char *function);

/* The text for the report of a stall. The rank may be MPI_ANY_SOURCE. */
void lw_name_rank(int rank, char text[LW_PARTNER_TEXT]);

/* The status may be MPI_STATUS_IGNORE. As in MPI, these leave its MPI_ERROR as it is. */
void lw_fill_status(MPI_Status *status, int source, int tag, size_t bytes);
void lw_fill_cancelled_status(MPI_Status *status);

#endif
