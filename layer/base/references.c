#include "base/references.h"

#include "base/error.h"
#include "base/map.h"
#include "base/state.h"
#include "real_mpi.h"

static map datatypes, ops, errhandlers;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static int add_reference(map *counts, uintptr_t handle)
{
    lock(&mutex);
    const bool added = map_set(counts, handle, map_get(counts, handle) + 1);
    unlock(&mutex);
    return added ? MPI_SUCCESS : refuse_for_memory();
}

/* Returns whether there was one to drop. */
static bool drop_reference(map *counts, uintptr_t handle)
{
    lock(&mutex);
    const uintptr_t count = map_get(counts, handle);
    if (count > 0)
        map_set(counts, handle, count - 1);
    unlock(&mutex);
    return count > 0;
}

int hold_datatype(MPI_Datatype type)
{
    return type == MPI_DATATYPE_NULL ? MPI_SUCCESS : add_reference(&datatypes, (uintptr_t)type);
}

int release_datatype(MPI_Datatype *type)
{
    if (!type || !drop_reference(&datatypes, (uintptr_t)*type))
        return real_Type_free(type);
    *type = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}

int share_datatype(MPI_Datatype type, MPI_Datatype *same)
{
    const int result = hold_datatype(type);
    if (result == MPI_SUCCESS)
        *same = type;
    return result;
}

int hold_op(MPI_Op op)
{
    return op == MPI_OP_NULL ? MPI_SUCCESS : add_reference(&ops, (uintptr_t)op);
}

int release_op(MPI_Op *op)
{
    if (!op || !drop_reference(&ops, (uintptr_t)*op))
        return real_Op_free(op);
    *op = MPI_OP_NULL;
    return MPI_SUCCESS;
}

int hold_errhandler(MPI_Errhandler errhandler)
{
    return add_reference(&errhandlers, (uintptr_t)errhandler);
}

int release_errhandler(MPI_Errhandler *errhandler)
{
    if (!errhandler || !drop_reference(&errhandlers, (uintptr_t)*errhandler))
        return real_Errhandler_free(errhandler);
    *errhandler = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}
