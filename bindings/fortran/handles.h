/* Fortran's special addresses, requests, statuses and strings, converted for the library. */
#ifndef LWF_HANDLES_H
#define LWF_HANDLES_H

#include "call.h"

/* mpi_f08's special constants are variables, which a call knows by their addresses. */
typedef struct {
    const void *in_place, *bottom, *status_ignore, *statuses_ignore;
} lwf_special_addresses;

extern lwf_special_addresses lwf_special;

MPI_Datatype lwf_datatype(MPI_Fint handle);
MPI_Op lwf_op(MPI_Fint handle);

/* Open MPI's handles are places in tables, and asking it for two adds a twentieth to a short call.
 * So the two functions above remember the predefined ones, which cannot change.
 */
enum { LWF_REMEMBERED_HANDLES = 128 };
extern _Atomic(MPI_Datatype) lwf_predefined_types[LWF_REMEMBERED_HANDLES];
extern _Atomic(MPI_Op) lwf_predefined_ops[LWF_REMEMBERED_HANDLES];

/* The C handle if it is known without a call, and otherwise 0. MPICH converts with a macro. */
#ifdef MPI_Type_f2c
#define LWF_KNOWN(convert, table, handle) convert(handle)
#else
#define LWF_KNOWN(convert, table, handle) \
    ((unsigned)(handle) < LWF_REMEMBERED_HANDLES ? (table)[handle] : 0)
#endif
#define lwf_known_datatype(handle) LWF_KNOWN(MPI_Type_f2c, lwf_predefined_types, handle)
#define lwf_known_op(handle) LWF_KNOWN(MPI_Op_f2c, lwf_predefined_ops, handle)

/* Each returns the C form of `n` of them. Their new values go back when the operation completes. */
lwgrp_request *lwf_requests(lwf_call *call, int n, lwf_request requests[]);
MPI_Request *lwf_mpi_requests(lwf_call *call, int n, MPI_Fint requests[]);
MPI_Status *lwf_statuses(lwf_call *call, int n, void *statuses);

/* `text` is NULL for an argument that is absent. */
const char *lwf_string(lwf_call *call, const char *name, const char *text, int length);

/* Turn places in a C array into Fortran's. MPI_UNDEFINED as `n` means none. */
void lwf_count_from_one(int n, int indices[]);

/* For lwgrp_f08.f90. */
void lwf_show_special_addresses(void);
void lwf_note_special_addresses(const void *in_place, const void *bottom, const void *status_ignore,
                                const void *statuses_ignore);
bool lwf_same_group(const lwgrp_comm *a, const lwgrp_comm *b);

#endif
