#include "handles.h"

#include "../common/operations.h"

#include <stdint.h>
#include <string.h>

_Static_assert(sizeof(lwgrp_comm) <= 8 * sizeof(int64_t), "TYPE(lwgrp_comm) is too small");
_Static_assert(sizeof(MPI_Count) == sizeof(int64_t), "MPI_COUNT_KIND must be c_int64_t");
_Static_assert(sizeof(MPI_Fint) == sizeof(int), "Fortran's INTEGER must be C's int");

/* Open MPI 4 lacks the standard's type. There, TYPE(MPI_Status) is laid out as the older array. */
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
typedef struct {
    MPI_Fint fields[sizeof(MPI_Status) / sizeof(MPI_Fint)];
} MPI_F08_status;
#define MPI_Status_c2f08(c, fortran) MPI_Status_c2f(c, (fortran)->fields)
#endif

lwf_special_addresses lwf_special;

void lwf_note_special_addresses(const void *in_place, const void *bottom, const void *status_ignore,
                                const void *statuses_ignore)
{
    lwf_special = (lwf_special_addresses){in_place, bottom, status_ignore, statuses_ignore};
}

/* Only Fortran can name the special addresses. Asking now spares every call a test. */
__attribute__((constructor)) static void before_the_program_starts(void)
{
    lwf_show_special_addresses();
}

_Atomic(MPI_Datatype) lwf_predefined_types[LWF_REMEMBERED_HANDLES];
_Atomic(MPI_Op) lwf_predefined_ops[LWF_REMEMBERED_HANDLES];

MPI_Datatype lwf_datatype(MPI_Fint handle)
{
    MPI_Datatype type = MPI_Type_f2c(handle);
    int integers = 0, addresses = 0, types = 0, combiner = MPI_UNDEFINED;
    if ((unsigned)handle < LWF_REMEMBERED_HANDLES && type && type != MPI_DATATYPE_NULL)
        MPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    if (combiner == MPI_COMBINER_NAMED)
        lwf_predefined_types[handle] = type;
    return type;
}

MPI_Op lwf_op(MPI_Fint handle)
{
    MPI_Op op = MPI_Op_f2c(handle);
    if ((unsigned)handle < LWF_REMEMBERED_HANDLES && lwb_is_predefined(op))
        lwf_predefined_ops[handle] = op;
    return op;
}

bool lwf_same_group(const lwgrp_comm *a, const lwgrp_comm *b)
{
    return a->group == b->group;
}

/* Room for the C form of `n` items, or NULL. The library reports a negative `n`. */
static void *convert(lwf_call *call, int n, size_t size, void *original,
                     void (*give_back)(const lwf_copy *))
{
    lwf_copy *copy = n > 0 ? lwf_new_copy(call, (size_t)n * size) : NULL;
    if (!copy)
        return NULL;
    copy->give_back = give_back;
    copy->original = original;
    copy->n = n;
    return copy->data;
}

static void give_back_requests(const lwf_copy *copy)
{
    const lwgrp_request *handles = (const lwgrp_request *)copy->data;
    lwf_request *requests = copy->original;
    for (int i = 0; i < copy->n; i++) {
        if (handles[i] == LWGRP_REQUEST_NULL) {
            lwf_release(requests[i].copies);
            requests[i] = (lwf_request){LWGRP_REQUEST_NULL, NULL};
        }
    }
}

lwgrp_request *lwf_requests(lwf_call *call, int n, lwf_request requests[])
{
    if (n == 1 && !requests->copies)
        return &requests->handle;
    lwgrp_request *handles = convert(call, n, sizeof(lwgrp_request), requests, give_back_requests);
    for (int i = 0; handles && i < n; i++)
        handles[i] = requests[i].handle;
    return handles;
}

static void give_back_mpi_requests(const lwf_copy *copy)
{
    const MPI_Request *handles = (const MPI_Request *)copy->data;
    MPI_Fint *requests = copy->original;
    for (int i = 0; i < copy->n; i++)
        requests[i] = MPI_Request_c2f(handles[i]);
}

MPI_Request *lwf_mpi_requests(lwf_call *call, int n, MPI_Fint requests[])
{
    MPI_Request *handles = convert(call, n, sizeof(MPI_Request), requests, give_back_mpi_requests);
    for (int i = 0; handles && i < n; i++)
        handles[i] = MPI_Request_f2c(requests[i]);
    return handles;
}

static void give_back_statuses(const lwf_copy *copy)
{
    const MPI_Status *filled = (const MPI_Status *)copy->data;
    MPI_F08_status *statuses = copy->original;
    for (int i = 0; i < copy->n; i++)
        MPI_Status_c2f08(&filled[i], &statuses[i]);
}

MPI_Status *lwf_statuses(lwf_call *call, int n, void *statuses)
{
    if (statuses == lwf_special.status_ignore)
        return MPI_STATUS_IGNORE;
    if (statuses == lwf_special.statuses_ignore)
        return MPI_STATUSES_IGNORE;
    return convert(call, n, sizeof(MPI_Status), statuses, give_back_statuses);
}

const char *lwf_string(lwf_call *call, const char *name, const char *text, int length)
{
    if (!text)
        return NULL;
    if (memchr(text, '\0', (size_t)length))
        return lwf_refuse(call, MPI_ERR_ARG, "%s holds a null character", name);
    lwf_copy *copy = lwf_new_copy(call, (size_t)length + 1);
    return copy ? memcpy(copy->data, text, (size_t)length) : NULL;
}

void lwf_count_from_one(int n, int indices[])
{
    for (int i = 0; n != MPI_UNDEFINED && i < n; i++)
        indices[i]++;
}
