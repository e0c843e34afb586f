#include "base/references.h"

#include "base/error.h"
#include "base/state.h"
#include "real_mpi.h"
#include "util/map.h"

static lw_map *datatypes, *ops, *groups, *errhandlers;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static int add_reference(lw_map **counts, uintptr_t handle)
{
    lock(&mutex);
    const bool added = lw_map_set(counts, handle, lw_map_get(*counts, handle) + 1);
    unlock(&mutex);
    return added ? MPI_SUCCESS : refuse_for_memory();
}

/* Returns whether there was one to drop. */
static bool drop_reference(lw_map **counts, uintptr_t handle)
{
    lock(&mutex);
    const uint64_t count = lw_map_get(*counts, handle);
    if (count > 0)
        lw_map_set(counts, handle, count - 1);
    unlock(&mutex);
    return count > 0;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): one argument is a type */
#define DEFINE_REFERENCES(kind, Handle, null, real_free)                              \
    int hold_##kind(Handle kind)                                                      \
    {                                                                                 \
        return kind == null ? MPI_SUCCESS : add_reference(&kind##s, (uintptr_t)kind); \
    }                                                                                 \
                                                                                      \
    int release_##kind(Handle *kind)                                                  \
    {                                                                                 \
        if (!kind || !drop_reference(&kind##s, (uintptr_t)*kind))                     \
            return real_free(kind);                                                   \
        *kind = null;                                                                 \
        return MPI_SUCCESS;                                                           \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_REFERENCES(datatype, MPI_Datatype, MPI_DATATYPE_NULL, real_Type_free)
DEFINE_REFERENCES(op, MPI_Op, MPI_OP_NULL, real_Op_free)
DEFINE_REFERENCES(group, MPI_Group, MPI_GROUP_NULL, real_Group_free)
DEFINE_REFERENCES(errhandler, MPI_Errhandler, MPI_ERRHANDLER_NULL, real_Errhandler_free)

/* The program cannot free a predefined object, and nearly all calls pass one of these. */
static bool is_common_datatype(MPI_Datatype type)
{
    return type == MPI_DATATYPE_NULL || type == MPI_BYTE || type == MPI_DOUBLE || type == MPI_INT ||
           type == MPI_FLOAT || type == MPI_CHAR || type == MPI_LONG || type == MPI_INTEGER ||
           type == MPI_DOUBLE_PRECISION || type == MPI_REAL;
}

void hold_operands(operands *held)
{
    for (int i = 0; i < 2; i++)
        if (is_common_datatype(held->types[i]) || hold_datatype(held->types[i]) != MPI_SUCCESS)
            held->types[i] = MPI_DATATYPE_NULL;
    if (held->op == MPI_SUM || hold_op(held->op) != MPI_SUCCESS)
        held->op = MPI_OP_NULL;
}

void release_operands(operands *held)
{
    for (int i = 0; i < 2; i++)
        if (held->types[i] != MPI_DATATYPE_NULL)
            release_datatype(&held->types[i]);
    if (held->op != MPI_OP_NULL)
        release_op(&held->op);
}

int share_datatype(MPI_Datatype type, MPI_Datatype *same)
{
    const int result = hold_datatype(type);
    if (result == MPI_SUCCESS)
        *same = type;
    return result;
}
