/* What the library holds of the heap, and what the process holds of MPI.
 *
 * The suites link a copy of the library whose calls to the allocator and to the lock are renamed to
 * those of ledger.c. MPI's handles are counted through its profiling interface.
 */
#ifndef TESTS_LEDGER_H
#define TESTS_LEDGER_H

#include <mpi.h>
#include <stdatomic.h>
#include <stdbool.h>

extern struct ledger {
    atomic_long blocks, bytes, comms, groups, types, requests; /* alive now */
    atomic_long peak_bytes, allocations, messages;             /* since a test last set them */
    atomic_long sent_bytes, requests_tested, locks;            /* the same */
    atomic_ullong destinations; /* of those messages, a bit for each address modulo 64 */
    atomic_long rounds;         /* sends that came first after an MPI_Wait */
    atomic_bool waited;
    atomic_long allocation_fuse; /* see burn() */
    bool names_places;           /* for that the library frees blocks of libc and libdw too */
} ledger;

/* Whether this use must fail: a fuse set to n > 0 blows at the nth, and is 0 from then on. */
bool burn(atomic_long *fuse);

/* The sum of ledger.messages over the job. Collective. */
long messages_of_all(void);

void expect_nothing_left(void);

/* The communicator that this thread's last MPI_Comm_idup has made. */
extern _Thread_local MPI_Comm latest_idup;

#endif
