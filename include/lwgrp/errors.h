/** @file
 * How errors are reported.
 *
 * An error is raised once, through the group's error handler. That is its communicator's, unless
 * lwgrp_comm_set_errhandler() has given it another. A call with no group uses that of
 * MPI_COMM_SELF. By default the job stops, after the library has printed a message that names the
 * function, the argument and its value. Under MPI_ERRORS_RETURN the call returns the class:
 *
 * | Class            | Cause |
 * |------------------|-------|
 * | MPI_ERR_ARG      | a bad bin, colour, stride, id or setting; a NULL array or output |
 * | MPI_ERR_BUFFER   | a NULL buffer, or MPI_IN_PLACE where MPI does not allow it |
 * | MPI_ERR_COMM     | a NULL group; an intercommunicator; a borrowed group that must be private |
 * | MPI_ERR_COUNT    | a negative or impossibly large count; less data came than was expected |
 * | MPI_ERR_GROUP    | the group is not indexed; the address of a send's target is unknown |
 * | MPI_ERR_NO_MEM   | an allocation failed |
 * | MPI_ERR_OP       | the operation does not fit the datatype or the algorithm |
 * | MPI_ERR_OTHER    | an earlier operation failed; LWGRP_CHECK found a mistake |
 * | MPI_ERR_RANK     | a rank or address is out of range or repeated |
 * | MPI_ERR_REQUEST  | a stale request or message; one that the call cannot take |
 * | MPI_ERR_ROOT     | the root is not a rank of the group |
 * | MPI_ERR_TAG      | a tag is negative; #LWGRP_MSG_TAG_0 is out of range |
 * | MPI_ERR_TRUNCATE | more data came than the receiver has room for |
 * | MPI_ERR_TYPE     | MPI_DATATYPE_NULL for any elements; a parcel that ends within one |
 *
 * Arguments are checked before anything is sent, so an error that all members make leaves the
 * group usable. As in MPI, one that only some make can leave the others waiting.
 */
#ifndef LWGRP_ERRORS_H
#define LWGRP_ERRORS_H

#include "api.h"

/** What every function returns when it succeeds. */
#define LWGRP_SUCCESS 0

/** The message of the calling thread's latest error, or "" if it has had none.
 *
 * Local. The text is valid until that thread's next error.
 */
LWGRP_API const char *lwgrp_last_error(void);

#endif
