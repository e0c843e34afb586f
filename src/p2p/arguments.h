/* Checking the arguments of a message, and finding its envelope and its address. */
#ifndef LW_P2P_ARGUMENTS_H
#define LW_P2P_ARGUMENTS_H

#include "call/arguments.h"

#include <lwgrp/comm.h>

typedef enum { LW_SENDS, LW_SENDS_SYNCHRONOUSLY, LW_RECEIVES } lw_action;

/* What the caller has asked for. */
typedef struct {
    lw_data data;
    lw_envelope envelope;
    int rank;    /* of the other member, or MPI_ANY_SOURCE or MPI_PROC_NULL */
    int address; /* MPI_ANY_SOURCE if it is not known */
    lw_action action;
    MPI_Status *status;
    lw_unexpected *claimed; /* the message that a matched probe has found, or NULL */
    lw_group *group;        /* NULL for the null group */
} lw_message_args;

/* What a function calls the arguments of a message. */
typedef struct {
    const char *buf, *count, *rank, *tag;
} lw_argument_names;

/* Open a call on a group that is private or null. */
bool lw_open_for_messages(lw_call *call, const char *function, const lwgrp_comm *comm);

/* Fill in all the arguments but the data and the status. On the null group, the rank becomes
 * MPI_PROC_NULL. */
bool lw_check_partner(lw_call *call, const lw_argument_names *names, lw_action action, int rank,
                      int tag, lw_message_args *args);

bool lw_check_message_data(lw_call *call, const lw_argument_names *names, const void *buf,
                           MPI_Count count, MPI_Datatype type, lw_message_args *args);

#endif
