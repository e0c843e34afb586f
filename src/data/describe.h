/* Learning what the library needs to know of any datatype. */
#ifndef LW_DATA_DESCRIBE_H
#define LW_DATA_DESCRIBE_H

#include "data/type.h"

/* Describe any datatype but MPI_DATATYPE_NULL. */
bool lw_describe(lw_error *error, MPI_Datatype handle, lw_type *type);

#endif
