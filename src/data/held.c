#include "data/held.h"

#include "data/builtin.h"

#include <lwgrp/extending.h>

static int (*hold_derived)(MPI_Datatype, MPI_Datatype *) = MPI_Type_dup;
static int (*release_derived)(MPI_Datatype *) = MPI_Type_free;

void lwgrp_set_type_keeper(int (*hold)(MPI_Datatype type, MPI_Datatype *held),
                           int (*release)(MPI_Datatype *held))
{
    hold_derived = hold;
    release_derived = release;
}

static bool needs_hold(MPI_Datatype type)
{
    return type != MPI_DATATYPE_NULL && !lw_builtin_type(type);
}

bool lw_hold_type(lw_error *error, MPI_Datatype *type)
{
    if (!needs_hold(*type) || lw_mpi(error, hold_derived(*type, type), "MPI_Type_dup"))
        return true;
    *type = MPI_DATATYPE_NULL;
    return false;
}

void lw_release_type(MPI_Datatype type)
{
    if (needs_hold(type))
        release_derived(&type);
}
