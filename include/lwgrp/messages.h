/** @file
 * Messages between the members of a private group, by rank.
 *
 * Each call means what its MPI namesake means, with ranks taken in the group. That includes
 * MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_PROC_NULL, sends to oneself, the order of messages, a receive
 * with room to spare, and MPI_STATUS_IGNORE. A tag is any int from 0. In a status, MPI_SOURCE is a
 * rank of the group, and MPI_Get_count() works. Blocking calls leave its MPI_ERROR alone.
 *
 * - A message never meets another group's, a collective's, or the program's own MPI messages. It
 *   neither waits for the group's pending collectives nor holds them up.
 * - A message may be sent before its receiver has finished making the group.
 * - A receive may name any rank. A send needs its target's address. An indexed group has them all.
 *   Any other has those of the caller, of the ranks before and after it (cyclically), and of the
 *   members that lwgrp_comm_connect() has connected to it. A send to another is MPI_ERR_GROUP.
 * - A message that is too long for its receive is MPI_ERR_TRUNCATE. It is used up, and the group
 *   stays usable.
 * - On a borrowed group these calls are MPI_ERR_COMM. On the null group they act as if the rank
 *   were MPI_PROC_NULL.
 *
 * A send that has started needs no more calls to this library from its sender. So the receiver can
 * finish its receive while the sender is in a call of MPI's own.
 *
 * The calls of lwgrp/request.h complete the requests.
 */
#ifndef LWGRP_MESSAGES_H
#define LWGRP_MESSAGES_H

#include "comm.h"
#include "request.h"

/** A message that a matched probe has found, and that only lwgrp_mrecv() or lwgrp_imrecv() can
 * take. */
typedef struct lwgrp_message_handle *lwgrp_message;

/** No message. */
#define LWGRP_MESSAGE_NULL ((lwgrp_message)0)

/** What a matched probe of MPI_PROC_NULL finds. Its receive finishes at once. */
#define LWGRP_MESSAGE_NO_PROC ((lwgrp_message)1)

/** Send a message, and return when @p buf may be used again.
 *
 * A send of up to 1 KiB never waits for the receiver to call this library. One that is far ahead of
 * its receiver is slowed, but not stopped.
 */
LWGRP_API int lwgrp_comm_send(const void *buf, MPI_Count count, MPI_Datatype type, int dest,
                              int tag, const lwgrp_comm *comm);

/** Send a message, and return only when a receive has matched it. */
LWGRP_API int lwgrp_comm_ssend(const void *buf, MPI_Count count, MPI_Datatype type, int dest,
                               int tag, const lwgrp_comm *comm);

/** Receive a message of at most @p count elements. */
LWGRP_API int lwgrp_comm_recv(void *buf, MPI_Count count, MPI_Datatype type, int source, int tag,
                              const lwgrp_comm *comm, MPI_Status *status);

/** Start lwgrp_comm_send(). */
LWGRP_API int lwgrp_comm_isend(const void *buf, MPI_Count count, MPI_Datatype type, int dest,
                               int tag, const lwgrp_comm *comm, lwgrp_request *request);

/** Start lwgrp_comm_ssend(). */
LWGRP_API int lwgrp_comm_issend(const void *buf, MPI_Count count, MPI_Datatype type, int dest,
                                int tag, const lwgrp_comm *comm, lwgrp_request *request);

/** Start lwgrp_comm_recv().
 *
 * @param status  is filled when the request completes, and must stay in place until then
 */
LWGRP_API int lwgrp_comm_irecv(void *buf, MPI_Count count, MPI_Datatype type, int source, int tag,
                               const lwgrp_comm *comm, MPI_Status *status, lwgrp_request *request);

/** Make a persistent request, each start of which does what lwgrp_comm_isend() does.
 *
 * It is inactive until lwgrp_start(), and lives until lwgrp_request_free(). The group and the
 * datatype may be freed at once.
 */
LWGRP_API int lwgrp_comm_send_init(const void *buf, MPI_Count count, MPI_Datatype type, int dest,
                                   int tag, const lwgrp_comm *comm, lwgrp_request *request);

/** Make a persistent request for lwgrp_comm_issend(). */
LWGRP_API int lwgrp_comm_ssend_init(const void *buf, MPI_Count count, MPI_Datatype type, int dest,
                                    int tag, const lwgrp_comm *comm, lwgrp_request *request);

/** Make a persistent request for lwgrp_comm_irecv().
 *
 * @param status  is filled each time that the request completes, and must stay in place
 */
LWGRP_API int lwgrp_comm_recv_init(void *buf, MPI_Count count, MPI_Datatype type, int source,
                                   int tag, const lwgrp_comm *comm, MPI_Status *status,
                                   lwgrp_request *request);

/** Send one message and receive another, at the same time.
 *
 * The buffers must not overlap. After MPI_ERR_NO_MEM nothing has been sent or received.
 */
LWGRP_API int lwgrp_comm_sendrecv(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                                  int dest, int sendtag, void *recvbuf, MPI_Count recvcount,
                                  MPI_Datatype recvtype, int source, int recvtag,
                                  const lwgrp_comm *comm, MPI_Status *status);

/** Wait for a message that a receive from @p source with @p tag would take, and describe it. */
LWGRP_API int lwgrp_comm_probe(int source, int tag, const lwgrp_comm *comm, MPI_Status *status);

/** Say in @p flag whether there is such a message, and describe it if so. */
LWGRP_API int lwgrp_comm_iprobe(int source, int tag, const lwgrp_comm *comm, int *flag,
                                MPI_Status *status);

/** Wait for a message as lwgrp_comm_probe() does, and keep it from all other probes and receives.
 *
 * The message must be received. Until then it keeps its group alive.
 */
LWGRP_API int lwgrp_comm_mprobe(int source, int tag, const lwgrp_comm *comm, lwgrp_message *message,
                                MPI_Status *status);

/** Do what lwgrp_comm_mprobe() does if there is such a message, and say in @p flag whether there
 * was.
 *
 * If there is none, @p message is #LWGRP_MESSAGE_NULL.
 */
LWGRP_API int lwgrp_comm_improbe(int source, int tag, const lwgrp_comm *comm, int *flag,
                                 lwgrp_message *message, MPI_Status *status);

/** Receive the message that a matched probe has found.
 *
 * @p message becomes #LWGRP_MESSAGE_NULL, even if it is too long. After a bad argument or a lack of
 * memory it is unchanged, and can still be received.
 */
LWGRP_API int lwgrp_mrecv(void *buf, MPI_Count count, MPI_Datatype type, lwgrp_message *message,
                          MPI_Status *status);

/** Start lwgrp_mrecv().
 *
 * @param status  is filled when the request completes, and must stay in place until then
 */
LWGRP_API int lwgrp_imrecv(void *buf, MPI_Count count, MPI_Datatype type, lwgrp_message *message,
                           MPI_Status *status, lwgrp_request *request);

/** Take back a receive, unless a message has matched it already.
 *
 * Local. The request must still be completed, and MPI_Test_cancelled() on its status then tells
 * what happened. A send may be passed too, and is never taken back, as MPI allows. Any other
 * request is MPI_ERR_REQUEST.
 */
LWGRP_API int lwgrp_cancel(lwgrp_request *request);

/** Let the caller send to the @p n listed ranks, and them to it, without an index.
 *
 * Collective; O(log P) rounds, and O(1) memory for each connected member. The members' lists may
 * differ, repeat ranks or be empty. Calls add up, and hold through all handles of the group.
 */
LWGRP_API int lwgrp_comm_connect(lwgrp_comm *comm, int n, const int ranks[]);

#endif
