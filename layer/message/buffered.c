#include "message/buffered.h"

#include "real_mpi.h"
#include "request/progress.h"
#include "util/list.h"

#include <limits.h>
#include <stdlib.h>

static _Atomic MPI_Count process_room = NO_BUFFER;

/* A message that has not left yet, or a flush, which waits for those that are older. */
typedef struct {
    request_owner owner;
    lw_list_link link;
    const communicator *buffer; /* whose buffer it counts for; NULL for that of the process */
    void *copy;                 /* NULL in a flush */
    lwgrp_request flush;        /* the open request of a flush, or else null */
} parcel;

static lw_list parcels;
static size_t open_flushes;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* This takes over the copy, even if it gives NULL. */
static parcel *new_parcel(communicator *comm, const communicator *buffer, void *copy)
{
    parcel *p = new_owner(sizeof *p, comm, false);
    if (!p) {
        free(copy);
        return NULL;
    }
    p->buffer = buffer;
    p->copy = copy;
    lock(&mutex);
    lw_list_append(&parcels, &p->link);
    unlock(&mutex);
    return p;
}

/* Close the flushes of a buffer that have no older message. The caller holds the mutex. */
static void close_flushes(const communicator *buffer)
{
    for (lw_list_link *link = parcels.first; link && open_flushes > 0;
         link = lw_list_after(&parcels, link)) {
        parcel *p = LW_CONTAINER(link, parcel, link);
        if (p->buffer == buffer && p->copy)
            return;
        if (p->buffer != buffer || !p->flush)
            continue;
        if (lwgrp_request_state_of(p->flush) == LWGRP_ACTIVE)
            lwgrp_request_close(p->flush);
        p->flush = LWGRP_REQUEST_NULL;
        open_flushes--;
    }
}

static void release_parcel(void *data, int error)
{
    parcel *p = data;
    lock(&mutex);
    lw_list_remove(&parcels, &p->link);
    open_flushes -= p->flush != LWGRP_REQUEST_NULL;
    close_flushes(p->buffer);
    unlock(&mutex);
    free(p->copy);
    release_owner(p, error);
}

static const lwgrp_request_hooks parcel_hooks = {.release = release_parcel};

/* `real` is a request of MPI's that the flush takes over, and may be the null request. */
static int start_flush(communicator *comm, const communicator *buffer, MPI_Request real,
                       MPI_Request *handle)
{
    lwgrp_request part = LWGRP_REQUEST_NULL;
    parcel *p = new_parcel(comm, buffer, NULL);
    int result = hand_over_compound(&parcel_hooks, p, handle);
    if (result != MPI_SUCCESS)
        return result;
    result = lwgrp_request_adopt(&real, MPI_STATUS_IGNORE, &part);
    if (result != MPI_SUCCESS)
        return close_compound(result, handle);
    lwgrp_request_add(request_of((uintptr_t)*handle), &part);
    lock(&mutex);
    p->flush = request_of((uintptr_t)*handle);
    open_flushes++;
    close_flushes(buffer);
    unlock(&mutex);
    return MPI_SUCCESS;
}

int flush_buffer(const communicator *owner)
{
    MPI_Request handle = MPI_REQUEST_NULL;
    if (!layer_is_on || !expects_operations)
        return MPI_SUCCESS;
    const int result = start_flush(world, owner, MPI_REQUEST_NULL, &handle);
    return result == MPI_SUCCESS ? lwgrp_wait(&(lwgrp_request){request_of((uintptr_t)handle)})
                                 : result;
}

void flush_buffer_of_real(MPI_Comm comm)
{
    const communicator *record = find_real(comm);
    if (record)
        flush_buffer(record);
}

static bool is_automatic(const void *buffer)
{
#ifdef MPI_BUFFER_AUTOMATIC
    return buffer == MPI_BUFFER_AUTOMATIC;
#else
    (void)buffer;
    return false;
#endif
}

int after_buffer_attach(int result, const void *buffer, MPI_Count size)
{
    if (result == MPI_SUCCESS)
        process_room = is_automatic(buffer) ? INT64_MAX : size;
    return result;
}

int after_buffer_detach(int result)
{
    if (result == MPI_SUCCESS)
        process_room = NO_BUFFER;
    return result;
}

int after_comm_attach(int result, MPI_Comm comm, void *buffer, MPI_Count size)
{
    communicator *record = result == MPI_SUCCESS ? find_real(comm) : NULL;
    return record ? light_attach_buffer(record, buffer, size) : result;
}

int after_comm_detach(int result, MPI_Comm comm)
{
    communicator *record = result == MPI_SUCCESS ? find_real(comm) : NULL;
    return record ? light_detach_buffer_c(record, &(void *){NULL}, &(MPI_Count){0}) : result;
}

int after_iflush(const char *function, int result, MPI_Comm comm, MPI_Request *handle)
{
    communicator *owner = find_real(comm);
    if (result != MPI_SUCCESS || !has_pending_requests() || (!owner && comm != MPI_COMM_NULL))
        return result;
    return conclude(owner, function, start_flush(owner ? owner : world, owner, *handle, handle));
}

/* The caller holds the communicators' mutex. */
static bool has_own_buffer(const communicator *comm)
{
    return comm->extras && comm->extras->buffer_size != NO_BUFFER;
}

bool has_buffer(const communicator *comm)
{
    lock(&communicator_mutex);
    const bool has_one = process_room != NO_BUFFER || has_own_buffer(comm);
    unlock(&communicator_mutex);
    return has_one;
}

static int check_room(const communicator *comm, MPI_Count bytes, const communicator **owner)
{
    MPI_Count room = process_room;
    lock(&communicator_mutex);
    *owner = has_own_buffer(comm) ? comm : NULL;
    if (*owner)
        room = is_automatic(comm->extras->buffer) ? INT64_MAX : comm->extras->buffer_size;
    unlock(&communicator_mutex);
    if (room == NO_BUFFER)
        return REFUSE(MPI_ERR_BUFFER, "no buffer is attached");
    if (bytes > room)
        return REFUSE(MPI_ERR_BUFFER,
                      "the message has %lld bytes, but the attached buffer has %lld",
                      (long long)bytes, (long long)room);
    return MPI_SUCCESS;
}

static int post_copy(const communicator *comm, typed_data copy, const message *m,
                     lwgrp_request *part)
{
    if (!comm->real)
        return lwgrp_comm_isend(copy.buf, copy.count, copy.type, m->rank, m->tag, &comm->group,
                                part);
    MPI_Request real = MPI_REQUEST_NULL;
    expect_light_operations();
    const int result = from_mpi(WITH_DATA(Isend, copy, m->rank, m->tag, comm->handle, &real));
    return result == MPI_SUCCESS ? lwgrp_request_adopt(&real, MPI_STATUS_IGNORE, part) : result;
}

int send_buffered(communicator *comm, const message *m)
{
    int result = check_message(comm, m);
    if (result != MPI_SUCCESS || m->rank == MPI_PROC_NULL)
        return result;
    typed_data copy;
    const communicator *owner = NULL;
    measure_data(m->data, &copy.count);
    result = check_room(comm, copy.count, &owner);
    if (result == MPI_SUCCESS)
        result = pack_data(m->data, &copy);
    if (result != MPI_SUCCESS)
        return result;
    parcel *p = new_parcel(comm, owner, copy.buf);
    if (!p)
        return refuse_for_memory();
    lwgrp_request request = LWGRP_REQUEST_NULL;
    result = post_copy(comm, copy, m, &request);
    lwgrp_request_set_hooks(request, &parcel_hooks, p);
    return result == MPI_SUCCESS ? lwgrp_request_free(&request) : result;
}

int light_attach_buffer(communicator *comm, void *buffer, MPI_Count size)
{
    if (size < 0 && !is_automatic(buffer))
        return REFUSE(MPI_ERR_ARG, "size is %lld, but must not be negative", (long long)size);
    lock(&communicator_mutex);
    communicator_extras *extras = extras_of(comm);
    const bool is_free = extras && extras->buffer_size == NO_BUFFER;
    if (is_free) {
        extras->buffer = buffer;
        extras->buffer_size = is_automatic(buffer) ? 0 : size;
    }
    unlock(&communicator_mutex);
    if (!extras)
        return refuse_for_memory();
    return is_free ? MPI_SUCCESS : REFUSE(MPI_ERR_BUFFER, "a buffer is already attached");
}

int light_detach_buffer_c(communicator *comm, void *buffer, MPI_Count *size)
{
    if (!buffer || !size)
        return refuse_null(buffer ? "size" : "buffer_addr");
    flush_buffer(comm);
    lock(&communicator_mutex);
    const bool has_one = has_own_buffer(comm);
    *(void **)buffer = has_one ? comm->extras->buffer : NULL;
    *size = has_one ? comm->extras->buffer_size : 0;
    if (has_one)
        comm->extras->buffer_size = NO_BUFFER;
    unlock(&communicator_mutex);
    return MPI_SUCCESS;
}

int light_detach_buffer(communicator *comm, void *buffer, int *size)
{
    MPI_Count wide = 0;
    const int result = light_detach_buffer_c(comm, buffer, &wide);
    *size = wide <= INT_MAX ? (int)wide : MPI_UNDEFINED;
    return result;
}

int light_iflush_buffer(communicator *comm, MPI_Request *handle)
{
    return start_flush(comm, comm, MPI_REQUEST_NULL, handle);
}
