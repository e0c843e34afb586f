/* Whether a constructor on a real parent gives real communicators or light ones.
 *
 * They are real if every process that takes part has credit, and holds fewer real ones than its
 * credit was at the start. Each then spends 1. A process earns 1 back by 1,000 sends and
 * collectives.
 */
#ifndef LAYER_REAL_CREDIT_H
#define LAYER_REAL_CREDIT_H

#include "comm/real.h"

/* How many sends and collectives would bring the credit back to where it started. */
extern atomic_int debt;

static inline void earn_credit(void)
{
    if (atomic_load_explicit(&debt, memory_order_relaxed) > 0)
        add_to(&debt, -1);
}

/* Call this once the first records are there. */
void start_credit(int credit);

/* What the members have decided. */
typedef struct {
    const char *function;
    communicator *parent; /* NULL if it has no record, and then the child gets none */
    int error;
    bool is_light;    /* the parent is then ready to give light children */
    uint64_t name;    /* for the record of a real child */
    int real_idups;   /* how many real idups are promised to that child */
    bool is_promised; /* the child comes out of the stock, with no vote */
    bool is_pending;  /* MPI cannot be asked about the child yet */
} verdict;

/* These return whether MPI is to make the communicator. If not, and `error` is set, they have
 * raised that. The first is collective over the parent, the second over the members, and the last
 * is local.
 */
bool vote(verdict *v, const char *function, MPI_Comm parent);
bool vote_in_group(verdict *v, const char *function, MPI_Comm parent, MPI_Group members, int tag);
bool decide_on_idup(verdict *v, const char *function, MPI_Comm parent);

/* These follow MPI's own constructor, and pass its result on. */
int after_constructor(const verdict *v, int result, const MPI_Comm *made);
int after_dup(const verdict *v, int result, const MPI_Comm *made);

/* Collective: give a record to a real communicator that was made with no vote. */
int adopt_communicator(const char *function, MPI_Comm comm);

#endif
