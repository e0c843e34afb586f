#include "comm/communicator.h"

#include "base/references.h"
#include "real_mpi.h"

#include <stdlib.h>

lw_handles communicators;
static pthread_mutex_t handles_mutex = PTHREAD_MUTEX_INITIALIZER;
atomic_int light_communicators;
pthread_mutex_t communicator_mutex = PTHREAD_MUTEX_INITIALIZER;

int share_errhandler(communicator *comm, MPI_Errhandler *errhandler)
{
    if (comm->real) {
        const int result = real_Comm_get_errhandler(comm->handle, errhandler);
        if (result == MPI_SUCCESS && is_predefined_errhandler(*errhandler))
            real_Errhandler_free(&(MPI_Errhandler){*errhandler});
        return from_mpi(result);
    }
    lock(&communicator_mutex);
    *errhandler = comm->errhandler;
    const int result =
        is_predefined_errhandler(*errhandler) ? MPI_SUCCESS : hold_errhandler(*errhandler);
    unlock(&communicator_mutex);
    return result;
}

void unshare_errhandler(MPI_Errhandler errhandler)
{
    if (!is_predefined_errhandler(errhandler))
        release_errhandler(&errhandler);
}

void drop_handle_of(const communicator *comm)
{
    lock(&handles_mutex);
    lw_remove_handle(&communicators, number_of_handle((uintptr_t)comm->handle));
    unlock(&handles_mutex);
}

int new_communicator(communicator *parent, communicator **out)
{
    communicator *comm = malloc(sizeof *comm);
    lock(&handles_mutex);
    const uintptr_t handle = comm ? lw_add_handle(&communicators, comm) : 0;
    unlock(&handles_mutex);
    if (!handle) {
        free(comm);
        return REFUSE(MPI_ERR_NO_MEM, "out of memory, or %d light communicators are alive",
                      LW_MOST_HANDLES);
    }
    comm->group.group = NULL;
    comm->rank = parent->rank;
    comm->size = parent->size;
    comm->handle = (MPI_Comm)light_handle(COMM_BASE, handle);
    comm->attributes = NULL;
    comm->topology = NULL;
    comm->extras = NULL;
    comm->real = NULL;
    atomic_init(&comm->holders, 1);
    comm->collectives_before_index = 0;
    comm->is_like_world = false;

    const int result = share_errhandler(parent, &comm->errhandler);
    if (result != MPI_SUCCESS) {
        drop_handle_of(comm);
        free(comm);
        return result;
    }
    add_to(&light_communicators, 1);
    *out = comm;
    return MPI_SUCCESS;
}

communicator_extras *extras_of(communicator *comm)
{
    if (!comm->extras && (comm->extras = malloc(sizeof *comm->extras)))
        *comm->extras = (communicator_extras){
            .hints = MPI_INFO_NULL, .members = MPI_GROUP_NULL, .buffer_size = NO_BUFFER};
    return comm->extras;
}

int find_extras(communicator *comm, communicator_extras **extras)
{
    lock(&communicator_mutex);
    *extras = extras_of(comm);
    unlock(&communicator_mutex);
    return *extras ? MPI_SUCCESS : refuse_for_memory();
}

static void free_extras(communicator_extras *extras)
{
    if (extras->hints != MPI_INFO_NULL)
        real_Info_free(&extras->hints);
    if (extras->members != MPI_GROUP_NULL)
        release_group(&extras->members);
    free(extras->partitioned[0]);
    free(extras->partitioned[1]);
    free(extras->name);
    free(extras);
}

void free_groups_of(communicator *comm)
{
    lwgrp_comm_free(&comm->group);
    if (comm->real)
        lwgrp_comm_free(&comm->real->list);
    if (comm->extras) {
        lwgrp_comm_free(&comm->extras->nonblocking);
        lwgrp_comm_free(&comm->extras->neighbourhood);
    }
}

void destroy_communicator(communicator *comm)
{
    free_groups_of(comm);
    if (comm->topology)
        release_topology(comm->topology);
    if (comm->extras)
        free_extras(comm->extras);
    if (!comm->real) {
        unshare_errhandler(comm->errhandler);
        add_to(&light_communicators, -1);
    }
    free(comm);
}

/* The records stay, and so a leak checker can still reach them. */
void end_light_communicators(void)
{
    for (uint32_t used = 0; used < communicators.places_used; used++) {
        lw_handle_entry *entry = lw_handle_entry_at(&communicators, LW_FIRST_PLACE + used);
        entry->handle = 0;
        if (entry->object)
            free_groups_of(entry->object);
    }
}
