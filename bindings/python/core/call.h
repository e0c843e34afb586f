/* One call of a method: its arguments in C, and all that must live until it has completed.
 *
 * Functions that return bool set a Python exception when they return false. Those that convert an
 * argument take NULL for one that was left out, and then leave its default as it is.
 */
#ifndef LWPY_CALL_H
#define LWPY_CALL_H

#include "mpi4py.h"

/* A handle to a group. A Comm holds it, and so does every call that is using it. */
typedef struct lwpy_group {
    lwgrp_comm comm;
    Py_ssize_t holders;
    bool being_made;
    struct lwpy_group *next; /* in the list of those that wait to be freed */
} lwpy_group;

typedef struct {
    const char *name;
    Py_buffer view; /* view.obj is NULL if it has no memory of its own */
    void *data;
    MPI_Count count; /* for one member */
    MPI_Datatype type;
    bool has_count, has_type;
    bool was_none;     /* it is MPI_IN_PLACE because None was given */
    MPI_Count *counts; /* these three have an entry for each member, or are NULL */
    MPI_Aint *displs;
    MPI_Datatype *types;
} lwpy_buffer;

typedef struct lwpy_call {
    const char *method;
    bool pending;     /* it is on the heap, for a non-blocking operation */
    lwgrp_comm *comm; /* NULL if the call has no group */
    MPI_Op op;
    int n_groups, n_buffers;
    lwpy_group *groups[4];
    lwpy_buffer buffers[4];
    PyObject *kept; /* a list of objects, or NULL */
    void *list;     /* ranks or parcels, from PyMem_Malloc */
    int n_received;
    lwgrp_parcel *received;

    /* Only a pending call uses these. */
    lwgrp_request request;
    MPI_Status status;
    bool has_status, receives, makes_parcels;
    bool may_be_freed;               /* it is a send, a receive or an adopted request */
    bool busy;                       /* a thread is using the request, which no other may touch */
    bool dropped;                    /* its Request is gone */
    struct lwpy_call *older, *newer; /* in the list of all pending calls */
    struct lwpy_call *next_dropped, *next_at_end;
} lwpy_call;

/* The start of the list of all pending calls. The GIL guards it. */
extern lwpy_call *lwpy_newest_pending;

/* Each first frees what the garbage collector has let go of. The second may return NULL. */
lwpy_call *lwpy_open(lwpy_call *storage, const char *method);
lwpy_call *lwpy_open_pending(const char *method);

void lwpy_release_groups(lwpy_call *call);

/* Let go of all that the call holds. NULL is ignored. */
void lwpy_close(lwpy_call *call);

bool lwpy_keep(lwpy_call *call, PyObject *object);

/* Put each argument in the place of its name. `names` ends with NULL. */
bool lwpy_match(const char *method, const char *const names[], Py_ssize_t required,
                PyObject *const *args, Py_ssize_t count, PyObject *keywords, PyObject *given[]);

/* An integer of any class, or another number whose value is whole, such as 4 / 2. */
bool lwpy_count(PyObject *object, MPI_Count *value);

bool lwpy_int(PyObject *object, int *value);
bool lwpy_info(PyObject *object); /* only checked, since the library takes no hints */
bool lwpy_string(PyObject *object, const char **text);
bool lwpy_op(lwpy_call *call, PyObject *object);
bool lwpy_errhandler(PyObject *object, MPI_Errhandler *errhandler);
bool lwpy_status(PyObject *object, MPI_Status **status);
bool lwpy_ranks(lwpy_call *call, PyObject *object, int *n, const int **ranks);

/* The items of an iterable as a tuple, if an int can count them. */
PyObject *lwpy_tuple(PyObject *iterable, int *n);

/* The receive of a matched message has no group, and its buffer is for one member. */
static inline int lwpy_size(const lwpy_call *call)
{
    return call->comm ? call->comm->ring.group_size : 1;
}

static inline bool lwpy_is_root(const lwpy_call *call, int root)
{
    return call->comm->ring.group_rank == root;
}

/* lwgrp_test(), but a persistent request that it leaves inactive is freed. It needs no GIL. */
static inline int lwpy_test_for_good(lwgrp_request *request)
{
    int finished = 0;
    const int code = lwgrp_test(request, &finished);
    if (finished && *request)
        lwgrp_request_free(request);
    return code;
}

/* The status for a non-blocking receive. */
static inline MPI_Status *lwpy_kept_status(lwpy_call *call)
{
    call->has_status = call->receives = call->may_be_freed = true;
    call->status = (MPI_Status){.MPI_SOURCE = MPI_ANY_SOURCE, .MPI_TAG = MPI_ANY_TAG};
    return &call->status;
}

#endif
