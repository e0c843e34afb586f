/* Short sends through MPI that nobody waits for.
 *
 * A marker, or an answer to a member whose ring is full, must not wait. So it is copied into a
 * *letter*, which the outbox keeps until MPI has finished with it, even beyond the end of its
 * family. If a letter fails after its start, only MPI's error handler hears of it.
 */
#ifndef LW_TRANSPORT_MPI_OUTBOX_H
#define LW_TRANSPORT_MPI_OUTBOX_H

#include "base/error.h"
#include "util/list.h"
#include "util/queues.h"

typedef struct lw_letter {
    lw_list_link link;
    MPI_Request request;
    size_t bytes;
    lw_queues *table; /* that it is in until its end, or NULL */
    lw_queued entry;
    max_align_t data[];
} lw_letter;

typedef struct {
    MPI_Comm comm;
    int address, tag;
} lw_destination;

/* A letter to fill and send, or NULL. */
lw_letter *lw_new_letter(lw_error *error, size_t bytes);
bool lw_outbox_send(lw_error *error, lw_letter *letter, lw_destination to, bool synchronous);

/* Take a letter out of its table. */
void lw_unlist_letter(lw_letter *letter);

/* Free a letter, or all, as far as MPI has finished with them. */
void lw_outbox_test(lw_letter *letter);
void lw_outbox_test_all(void);

/* Wait for all letters. MPI_Finalize of MPICH 5 loses those that are merely left to it. */
void lw_outbox_finish(void);

#endif
