/** @file
 * For language bindings, and for libraries that build requests of their own on lwgrp's.
 *
 *     create --> INACTIVE --lwgrp_start--> ACTIVE --> FINISHED --wait or test--> gone
 *                    ^                                                 |
 *                    +------------- if it is persistent ---------------+
 *
 * A request that is not persistent begins as ACTIVE. All these calls are local. Those that take a
 * request also take a matched message, cast to that type, where that has a meaning.
 */
#ifndef LWGRP_EXTENDING_H
#define LWGRP_EXTENDING_H

#include "request.h"

/** The low so many bits of a request or message, as an integer, are a handle to it too. */
#define LWGRP_HANDLE_BITS 26

/** The request of all sends that finished as they started. It has no hooks and the empty status,
 * and need not be completed. */
#define LWGRP_REQUEST_SENT ((lwgrp_request)1)

/** Where a request is in its life. */
typedef enum lwgrp_request_state {
    LWGRP_STALE,    /**< it has been completed or freed */
    LWGRP_MATCHED,  /**< it is a message that a matched probe has found */
    LWGRP_INACTIVE, /**< it is null, or persistent and not started */
    LWGRP_ACTIVE,   /**< its operation is pending */
    LWGRP_FINISHED  /**< a wait for it would return at once */
} lwgrp_request_state;

/** What the library calls for a request, with its owner's data. Any of them may be NULL.
 *
 * They run with no lock held, and may call the library.
 */
typedef struct lwgrp_request_hooks {
    /** Makes a request from lwgrp_request_create() persistent. Each lwgrp_start() opens the request
     * and calls this, to add the parts. An error that it returns must have been raised already. */
    int (*start)(lwgrp_request request, void *data);
    /** A call tells the program that the operation has finished, with this error class. */
    void (*report)(void *data, int error);
    /** The request is gone, and the library needs its buffers no more. The error is that of a freed
     * request, and otherwise 0. For a freed one, any later call of any thread may run this. */
    void (*release)(void *data, int error);
} lwgrp_request_hooks;

/** The state of a request. This advances nothing, and raises no error. */
LWGRP_API lwgrp_request_state lwgrp_request_state_of(lwgrp_request request);

/** Give a request that has none its hooks, which must stay in place.
 *
 * For the null request and #LWGRP_REQUEST_SENT they run at once. A collective
 * that has hooks may be freed.
 */
LWGRP_API int lwgrp_request_set_hooks(lwgrp_request request, const lwgrp_request_hooks *hooks,
                                      void *data);

/** A request's hooks, and their data in @p data. NULL if it has none, or is stale. */
LWGRP_API const lwgrp_request_hooks *lwgrp_request_get_hooks(lwgrp_request request, void **data);

/** Make a request that finishes when it has been closed and all its *parts* have finished.
 *
 * It is open and active, unless it is persistent. It has the status of its first part, and the
 * first error among its parts. @p hooks may be NULL. If this call fails, none of them is run.
 */
LWGRP_API int lwgrp_request_create(const lwgrp_request_hooks *hooks, void *data,
                                   lwgrp_request *request);

/** Make @p part, which is not persistent, a part of an open request. It becomes null. */
LWGRP_API int lwgrp_request_add(lwgrp_request request, lwgrp_request *part);

/** Say that an open request gets no more parts. Another thread may be waiting for it.
 *
 * Freeing or abandoning a request closes it too.
 */
LWGRP_API int lwgrp_request_close(lwgrp_request request);

/** Wait until one of @p n requests has finished or none is active, and complete none. */
LWGRP_API int lwgrp_request_await(int n, const lwgrp_request requests[]);

/** lwgrp_wait() that also fills @p status, as MPI_Wait does. A send has the empty status.
 *
 * It is meant for a loop over an array, and so leaves lwgrp_count_call() to the caller.
 */
LWGRP_API int lwgrp_wait_status(lwgrp_request *request, MPI_Status *status);

/** lwgrp_request_done() that also fills @p status if it sets @p flag, and raises the request's
 * error. */
LWGRP_API int lwgrp_request_get_status(lwgrp_request request, int *flag, MPI_Status *status);

/** Whether any operation of this process is pending. */
LWGRP_API int lwgrp_has_pending(void);

/** Count a blocking call or a test of the caller's own. Pending operations and MPI get the turns
 * that are due, as they do in the library's calls. */
LWGRP_API void lwgrp_count_call(void);

/** Say whether the caller ends the job after every error that the library returns to it.
 *
 * Between nodes, receives are then as quick as under MPI_ERRORS_ARE_FATAL, and a message that is
 * too long may end the job inside MPI. It holds for the receives that are posted from now on.
 */
LWGRP_API void lwgrp_errors_are_fatal(int are_fatal);

/** Make the library ignore LWGRP_CHECK, because the caller makes the checks in its own terms. Call
 * this before any group is made. */
LWGRP_API void lwgrp_leave_checks_to_caller(void);

/** Say how the library keeps a derived datatype alive, before any operation is started.
 *
 * The defaults are MPI_Type_dup and MPI_Type_free. A caller that sees all of the program's frees
 * can count references instead, so that MPI runs no callbacks of the datatype's attributes.
 */
LWGRP_API void lwgrp_set_type_keeper(int (*hold)(MPI_Datatype type, MPI_Datatype *held),
                                     int (*release)(MPI_Datatype *held));

#endif
