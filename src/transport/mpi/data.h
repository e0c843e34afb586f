/* A transfer's data as one message of MPI's. All such data goes this way, whoever has matched it.
 */
#ifndef LW_TRANSPORT_MPI_DATA_H
#define LW_TRANSPORT_MPI_DATA_H

#include "transport/mpi/request.h"

/* Hand MPI the data that transfer->mpi describes, with the transfer's address. For a direct
 * transfer with no owner, this needs no lock. On false it has recorded an error, and has freed the
 * staging block. */
bool lw_mpi_start(lw_error *error, lw_transfer *transfer, int tag, bool synchronous);

/* The same for a receive of a message that MPI_Mprobe has found. */
bool lw_mpi_start_matched(lw_error *error, lw_transfer *receive, MPI_Message *message);

/* Send or receive such data, whose count fits an int, by MPI's blocking call. */
void lw_mpi_run(lw_transfer *transfer, int tag);

/* Describe a transfer's data as that many packed bytes, which lie in `staging` unless that is NULL.
 */
static inline void lw_mpi_describe(lw_transfer *transfer, MPI_Comm comm, char *staging,
                                   size_t bytes)
{
    transfer->mpi.comm = comm;
    transfer->mpi.type = MPI_PACKED;
    transfer->mpi.count = (MPI_Count)bytes;
    transfer->mpi.staging = staging;
    transfer->mpi.following = MPI_REQUEST_NULL;
    transfer->mpi.listeners = NULL;
}

/* MPICH 4.0 cuts a packed message without regard to the values in it, and then takes it for too
 * long if it is received as a struct. */
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 50000000
enum { LW_MPI_UNPACKS = false };
#else
enum { LW_MPI_UNPACKS = true };
#endif

/* Describe the payload of a transfer that has an endpoint, with no staging block. MPI gets it in
 * the caller's own datatype, if the transfer has that. */
static inline void lw_mpi_describe_payload(lw_transfer *transfer, MPI_Comm comm)
{
    lw_mpi_describe(transfer, comm, NULL, transfer->payload.bytes);
    if (!transfer->typed)
        return;
    transfer->payload.buf = transfer->typed->buf;
    transfer->payload.rows = NULL;
    transfer->mpi.type = transfer->typed->type.handle;
    transfer->mpi.count = transfer->typed->count;
}

/* Complete a receive that MPI has, whether or not it has met a message. */
void lw_mpi_cancel(lw_transfer *receive);

/* The bytes of a message that has been probed or received. */
size_t lw_length_of(const MPI_Status *status);

/* The same for a receive of `count` elements, which have `room` bytes. */
static inline size_t lw_length_received(const MPI_Status *status, MPI_Datatype type,
                                        MPI_Count count, size_t room)
{
    int received = 0;
    MPI_Get_count(status, type, &received);
    if (received == count)
        return room;
    return type == MPI_PACKED && received >= 0 ? (size_t)received : lw_length_of(status);
}

#endif
