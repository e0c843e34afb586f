/* MPI's handles, and Fortran's strings and indices, converted for the library. */
#ifndef LWF_HANDLES_H
#define LWF_HANDLES_H

#include "call.h"

MPI_Datatype lwf_look_up_datatype(MPI_Fint handle);
MPI_Op lwf_look_up_op(MPI_Fint handle);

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

static inline MPI_Datatype lwf_datatype(MPI_Fint handle)
{
    MPI_Datatype type = lwf_known_datatype(handle);
    return type ? type : lwf_look_up_datatype(handle);
}

static inline MPI_Op lwf_op(MPI_Fint handle)
{
    MPI_Op op = lwf_known_op(handle);
    return op ? op : lwf_look_up_op(handle);
}

/* The C form of `n` requests. Their new values go back when the call is closed. */
MPI_Request *lwf_mpi_requests(lwf_call *call, int n, MPI_Fint requests[]);

/* `text` is NULL for an argument that is absent. */
const char *lwf_string(lwf_call *call, const char *name, const char *text, int length);

/* Turn places in a C array into Fortran's. MPI_UNDEFINED as `n` means none. */
void lwf_count_from_one(int n, int indices[]);

#endif
