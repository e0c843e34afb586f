/* The records of real communicators.
 *
 * MPI_COMM_WORLD and MPI_COMM_SELF have one, and so has every real intracommunicator that descends
 * from them alone. Any other may have processes that lack the layer, or may outlive MPI_Finalize,
 * so it is left to MPI with all its children.
 */
#ifndef LAYER_COMM_REAL_H
#define LAYER_COMM_REAL_H

#include "comm/attributes.h"
#include "comm/real_groups.h"

/* The record of MPI_COMM_SELF, while the layer is on. */
extern communicator *self;

/* Make the first two records. Collective over `all`, which has the members of MPI_COMM_WORLD. */
int start_real_records(MPI_Comm all);

/* Free the groups of all records, after MPI has ended. */
void end_real_records(void);

/* How many records there are, beside the first two. */
int count_real_records(void);

/* Make the record of a new communicator. `original` is NULL, or the one that it is a duplicate of,
 * and `is_ready` is false if MPI may not be given the handle yet. */
int add_real_record(MPI_Comm comm, uint64_t name, const communicator *original, bool is_ready,
                    communicator **out);

/* For find_real(). The first is the latest result of the second, or NULL. */
extern communicator *latest_real;
communicator *search_for_real(MPI_Comm comm);

/* Returns NULL if the communicator has none. */
static inline communicator *find_real(MPI_Comm comm)
{
    if (comm == MPI_COMM_WORLD)
        return layer_is_on ? world : NULL;
    return !has_threads() && latest_real && latest_real->handle == comm ? latest_real
                                                                        : search_for_real(comm);
}

static inline communicator *find_communicator(MPI_Comm comm)
{
    return is_light_comm(comm) ? find_light(comm) : find_real(comm);
}

/* Let MPI advance its own operations once. */
void give_mpi_a_turn(void);

/* Tell free_with_record() that the program frees a request of MPI's. */
void count_freed_request(void);

/* Call MPI_Comm_free or MPI_Comm_disconnect. The record stays for the delete callbacks. */
int free_with_record(int (*free_comm)(MPI_Comm *), MPI_Comm *comm);

/* How many more real results may be promised to records. See real/credit.c. */
extern atomic_int unpromised;

/* These follow MPI's own call on any real communicator, and pass its result on. */
int after_set_attr(int result, MPI_Comm comm, int number, value_kind kind);
int after_delete_attr(int result, MPI_Comm comm, int number);

#endif
