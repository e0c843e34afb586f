#include "message/buffered.h"

#include "request/progress.h"

#include <limits.h>
#include <stdlib.h>

static _Atomic MPI_Count process_room = NO_BUFFER;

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

static int check_room(const communicator *comm, MPI_Count bytes)
{
    MPI_Count room = process_room;
    lock(&communicator_mutex);
    if (comm->extras && comm->extras->buffer_size != NO_BUFFER)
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

int send_buffered(communicator *comm, const message *m)
{
    static const request_kind owns_copy = {.release = free};
    int result = check_message(comm, m);
    if (result != MPI_SUCCESS || m->rank == MPI_PROC_NULL)
        return result;
    typed_data copy;
    light_request *request = NULL;
    measure_data(m->data, &copy.count);
    result = check_room(comm, copy.count);
    if (result == MPI_SUCCESS)
        result = pack_data(m->data, &copy);
    if (result == MPI_SUCCESS)
        result = new_request(comm, SENDS, &owns_copy, copy.buf, &request);
    if (result != MPI_SUCCESS)
        return result;

    MPI_Request unused;
    result = lwgrp_comm_isend(copy.buf, copy.count, copy.type, m->rank, m->tag, &comm->group,
                              request->parts);
    if (hand_over(request, result, &unused) == MPI_SUCCESS)
        keep_in_background(request);
    return result;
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
    lock(&communicator_mutex);
    const bool has_one = comm->extras && comm->extras->buffer_size != NO_BUFFER;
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
    light_request *request = NULL;
    const int result = new_request(comm, SENDS, NULL, NULL, &request);
    return result == MPI_SUCCESS ? hand_over(request, result, handle) : result;
}
