/* The short path through MPI: a whole round of short messages at once, with no transfers. */
#ifndef LW_TRANSPORT_MPI_ROUND_H
#define LW_TRANSPORT_MPI_ROUND_H

#include "base/error.h"

/* A radix-4 round has six messages. */
enum { LW_ROUND_MESSAGES = 8, LW_ROUND_LONGEST = 8 << 10 };

typedef struct {
    void *buf;
    int bytes;
    int address, channel;
    bool receives;
    size_t length; /* on return, of the message that a receive has met */
} lw_short_message;

/* Send and receive, and return when all is done. It blocks in MPI, so the process must have no
 * other transfer pending, and no other thread in the library. */
void lw_mpi_run_round(lw_error *error, MPI_Comm comm, int count, lw_short_message messages[]);

#endif
