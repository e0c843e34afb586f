/* The error handlers that Fortran code has given to groups, for the errors of the binding itself.
 *
 * The library does not show a group's handler, so the registry of groups records it too.
 */
#ifndef LWF_ERRHANDLERS_H
#define LWF_ERRHANDLERS_H

#include "registry.h"

/* False until the first lwgrp_comm_set_errhandler. */
extern atomic_bool lwf_has_errhandlers;

/* After lwgrp_comm_set_errhandler. */
void lwf_note_errhandler(lwf_call *call, MPI_Errhandler errhandler);

/* Give a new handle the handler that `parent` has now. */
void lwf_inherit_errhandler(const lwgrp_comm *parent, lwf_serial child);

/* Record that a new handle is to the same group as `original`, so they have one handler. */
void lwf_share_errhandler(const lwgrp_comm *original, lwf_serial copy);

/* Raise an error as the library raises its own: see lwgrp/errors.h. `comm` may be NULL. */
void lwf_call_errhandler(const lwgrp_comm *comm, int code, const char *message);

#endif
