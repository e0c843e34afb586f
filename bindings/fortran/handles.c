#include "handles.h"

#include "../common/operations.h"

#include <stdint.h>
#include <string.h>

_Static_assert(sizeof(MPI_Count) == sizeof(int64_t), "MPI_COUNT_KIND must be c_int64_t");
_Static_assert(sizeof(MPI_Fint) == sizeof(int), "Fortran's INTEGER must be C's int");

_Atomic(MPI_Datatype) lwf_predefined_types[LWF_REMEMBERED_HANDLES];
_Atomic(MPI_Op) lwf_predefined_ops[LWF_REMEMBERED_HANDLES];

MPI_Datatype lwf_look_up_datatype(MPI_Fint handle)
{
    MPI_Datatype type = MPI_Type_f2c(handle);
    int integers = 0, addresses = 0, types = 0, combiner = MPI_UNDEFINED;
    if ((unsigned)handle < LWF_REMEMBERED_HANDLES && type && type != MPI_DATATYPE_NULL)
        MPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    if (combiner == MPI_COMBINER_NAMED)
        lwf_predefined_types[handle] = type;
    return type;
}

MPI_Op lwf_look_up_op(MPI_Fint handle)
{
    MPI_Op op = MPI_Op_f2c(handle);
    if ((unsigned)handle < LWF_REMEMBERED_HANDLES && lwb_is_predefined(op))
        lwf_predefined_ops[handle] = op;
    return op;
}

static void give_back_mpi_requests(lwf_copy *copy)
{
    const MPI_Request *handles = (const MPI_Request *)copy->data;
    MPI_Fint *requests = copy->original;
    for (int i = 0; i < copy->n; i++)
        requests[i] = MPI_Request_c2f(handles[i]);
}

MPI_Request *lwf_mpi_requests(lwf_call *call, int n, MPI_Fint requests[])
{
    MPI_Request *handles =
        lwf_convert(call, n, sizeof(MPI_Request), requests, give_back_mpi_requests);
    for (int i = 0; handles && i < n; i++)
        handles[i] = MPI_Request_f2c(requests[i]);
    return handles;
}

const char *lwf_string(lwf_call *call, const char *name, const char *text, int length)
{
    if (!text)
        return NULL;
    if (memchr(text, '\0', (size_t)length))
        return lwf_refuse(call, MPI_ERR_ARG, "%s holds a null character", name);
    char *string = lwf_convert(call, 1, (size_t)length + 1, NULL, NULL);
    if (!string)
        return NULL;
    string[length] = '\0';
    return memcpy(string, text, (size_t)length);
}

void lwf_count_from_one(int n, int indices[])
{
    for (int i = 0; n != MPI_UNDEFINED && i < n; i++)
        indices[i]++;
}
