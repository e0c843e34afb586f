/* The MPI datatype for a type code or a buffer's format, as mpi4py's own table has it. */
#ifndef LWPY_TYPECODES_H
#define LWPY_TYPECODES_H

#include "mpi4py.h"

/* From an MPI.Datatype, or a code such as "d" or "i4". Sets an exception if it fails. */
bool lwpy_datatype(PyObject *object, MPI_Datatype *type);

/* Returns false, with no exception, if the view's format has no datatype. */
bool lwpy_datatype_of_view(const Py_buffer *view, MPI_Datatype *type);

/* Whether both are names for one kind of integer. NumPy's int64 may be long or long long. */
bool lwpy_same_integers(MPI_Datatype a, MPI_Datatype b);

#endif
