/* The arguments of one send or receive, and the checks that lwgrp does not make. */
#ifndef LAYER_MESSAGE_MESSAGE_H
#define LAYER_MESSAGE_MESSAGE_H

#include "comm/communicator.h"
#include "message/data.h"

/* A ready send is served as a standard one, which MPI allows. */
typedef enum { STANDARD_SEND, SYNCHRONOUS_SEND, BUFFERED_SEND, RECEIVE } message_mode;

typedef struct {
    message_mode mode;
    typed_data data;
    int rank, tag;
} message;

static inline message message_of(message_mode mode, const void *buf, MPI_Count count,
                                 MPI_Datatype type, int rank, int tag)
{
    return (message){mode, data_at(buf, count, type), rank, tag};
}

/* The value of MPI_TAG_UB. lwgrp itself takes any tag from 0. */
extern int largest_tag;

static inline int check_largest_tag(int tag)
{
    return tag <= largest_tag
               ? MPI_SUCCESS
               : REFUSE(MPI_ERR_TAG, "tag is %d, but MPI_TAG_UB is %d", tag, largest_tag);
}

/* For a tag that may not be MPI_ANY_TAG. */
int check_tag(int tag);

/* All the checks, for a message that is not posted at once. */
int check_message(const communicator *comm, const message *m);

/* Check such a message, and keep a copy that holds its datatype until forget_message(). */
int keep_message(const communicator *comm, const message *m, message *kept);
void forget_message(message *kept);

#endif
