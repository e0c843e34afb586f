/** @file
 * Completing non-blocking operations.
 *
 * Every call of this library that can wait, and every test, advances all pending operations. What
 * has been sent needs no more than that: a send, or the current round of a collective. But a
 * receive, and the later rounds, advance only in those calls. A program that must wait for its own
 * MPI requests meanwhile calls lwgrp_wait_mpi() or lwgrp_request_adopt(). One that blocks
 * elsewhere, as in another library's collective, needs lwgrp_progress_thread().
 *
 * A completed request becomes #LWGRP_REQUEST_NULL, whether its operation succeeded or not. A
 * persistent one becomes inactive instead, and then counts as null until it is started again. A
 * call that completes several raises the first error among them. All these calls are local, and
 * under MPI_THREAD_MULTIPLE any thread may make them for any request.
 *
 * A copy of a request that has been completed or freed is MPI_ERR_REQUEST, and so is an array that
 * has one request twice. The call then completes nothing. Only the sends that finish as they start
 * are not checked, since they all share one request.
 */
#ifndef LWGRP_REQUEST_H
#define LWGRP_REQUEST_H

#include "api.h"

/** A pending operation. */
typedef struct lwgrp_request_handle *lwgrp_request;

/** No operation; treated as MPI treats MPI_REQUEST_NULL. */
#define LWGRP_REQUEST_NULL ((lwgrp_request)0)

/** Start a persistent request that is inactive. */
LWGRP_API int lwgrp_start(lwgrp_request *request);

/** Start @p n persistent requests, in order. It stops at the first that fails. */
LWGRP_API int lwgrp_startall(int n, lwgrp_request requests[]);

/** Wait for one operation. */
LWGRP_API int lwgrp_wait(lwgrp_request *request);

/** Complete the operation if it has finished, and say in @p flag whether it had. */
LWGRP_API int lwgrp_test(lwgrp_request *request, int *flag);

/** Wait for @p n operations. */
LWGRP_API int lwgrp_waitall(int n, lwgrp_request requests[]);

/** Complete all @p n operations if all have finished, and otherwise none. */
LWGRP_API int lwgrp_testall(int n, lwgrp_request requests[], int *flag);

/** Wait for one of @p n operations. @p index is its place, or MPI_UNDEFINED if all are null. */
LWGRP_API int lwgrp_waitany(int n, lwgrp_request requests[], int *index);

/** Complete one of @p n operations, if any has finished.
 *
 * @param index  its place, or MPI_UNDEFINED if none was completed
 * @param flag   whether one was completed, or all are null
 */
LWGRP_API int lwgrp_testany(int n, lwgrp_request requests[], int *index, int *flag);

/** Wait for at least one of @p n operations, and complete all that have finished.
 *
 * @param outcount  how many were completed, or MPI_UNDEFINED if all are null
 * @param indices   their places
 */
LWGRP_API int lwgrp_waitsome(int n, lwgrp_request requests[], int *outcount, int indices[]);

/** Complete all of @p n operations that have finished, which may be none.
 *
 * @param outcount  how many were completed, or MPI_UNDEFINED if all are null
 * @param indices   their places
 */
LWGRP_API int lwgrp_testsome(int n, lwgrp_request requests[], int *outcount, int indices[]);

/** Advance an operation, and say in @p flag whether a wait for it would return at once.
 *
 * The request stays, and must still be completed. If @p flag is set, its buffers and its status
 * have their final values.
 */
LWGRP_API int lwgrp_request_done(lwgrp_request request, int *flag);

/** Let a send, a receive or an adopted request go on with nobody to complete it.
 *
 * The request becomes null, and its status is never filled. The buffer is in use until the program
 * learns in another way that the operation has finished. An error is raised in whichever later call
 * finds it. MPI_Finalize waits for a freed send, and cancels a freed receive that has no message.
 * It does not wait for a send that was cancelled. This call also ends a persistent request. The
 * request of a collective, and the null request, are MPI_ERR_REQUEST.
 */
LWGRP_API int lwgrp_request_free(lwgrp_request *request);

/** Give up an operation, for a member that cannot go on with it, as when an exception is thrown.
 *
 * The request becomes null, and may be null already. The call does not wait for other members to
 * take part, and afterwards the library touches none of the operation's buffers, statuses and
 * outputs. An operation that has finished is just completed, with no error raised. Any other is
 * left undone: its partners may fail or wait for ever, and a collective breaks its group. So the
 * usual next step is MPI_Abort.
 *
 * MPI cannot take back a send. The call waits up to a second for one that MPI holds. After that,
 * MPI may still read the buffer if the receiver comes to receive it. An adopted request goes on in
 * MPI.
 */
LWGRP_API int lwgrp_request_abandon(lwgrp_request *request);

/** Take over one of the program's MPI requests, so that the calls above can mix both kinds.
 *
 * If the MPI operation fails, MPI itself calls the error handler, and the call that completes
 * @p request returns the error's class.
 *
 * @param mpi_request  not a persistent one. It becomes MPI_REQUEST_NULL, unless this call fails.
 *                     If it is null already, @p request is null too and @p status is empty.
 * @param status       filled in when @p request completes; may be MPI_STATUS_IGNORE
 */
LWGRP_API int lwgrp_request_adopt(MPI_Request *mpi_request, MPI_Status *status,
                                  lwgrp_request *request);

/** Advance the pending operations, and give MPI a turn.
 *
 * As in a test, the work of one call is bounded: about 256 messages, or parts of long ones.
 */
LWGRP_API int lwgrp_progress(void);

/** MPI_Waitall on the program's own requests, with pending operations advancing meanwhile.
 *
 * @param statuses  an array of @p n, or MPI_STATUSES_IGNORE
 */
LWGRP_API int lwgrp_wait_mpi(int n, MPI_Request requests[], MPI_Status *statuses);

/** Start (@p on is not 0) or stop a thread of the library's that advances pending operations.
 *
 * The thread sleeps while none is pending, and ends by itself at MPI_Finalize. Starting it twice,
 * or stopping it when there is none, does nothing. LWGRP_PROGRESS=thread in the environment starts
 * it at the first call that is given a communicator.
 *
 * It needs MPI_THREAD_MULTIPLE; without that, starting it is MPI_ERR_OTHER. User-defined operations
 * may run on it.
 *
 * Without MPI_Init, the thread starts once the library has been given a communicator. The program
 * must have asked its session for that thread level, since the library cannot find it out. When all
 * requests are complete, the thread makes no calls to MPI, so the session may end.
 */
LWGRP_API int lwgrp_progress_thread(int on);

#endif
