#include "comm/communicator.h"

#include "base/references.h"
#include "real_mpi.h"

#include <stdlib.h>

slot_table communicators = {.mutex = PTHREAD_MUTEX_INITIALIZER};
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

int new_communicator(communicator *parent, communicator **out)
{
    communicator *comm = (communicator *)take_slot(&communicators, sizeof *comm);
    if (!comm)
        return REFUSE(MPI_ERR_NO_MEM, "out of memory, or %d light communicators are alive",
                      SLOT_PLACES - 1);
    comm->group.group = NULL;
    comm->rank = parent->rank;
    comm->size = parent->size;
    comm->handle = (MPI_Comm)handle_of_integer((int)(COMM_BASE + comm->slot.number));
    comm->attributes = NULL;
    comm->topology = NULL;
    comm->extras = NULL;
    comm->real = NULL;
    atomic_init(&comm->holders, 1);
    comm->collectives_before_index = 0;
    comm->is_like_world = false;

    const int result = share_errhandler(parent, &comm->errhandler);
    if (result != MPI_SUCCESS) {
        give_slot(&communicators, &comm->slot);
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
    free(extras->partitioned[0].entries);
    free(extras->partitioned[1].entries);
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
    comm->extras = NULL;
    if (comm->real) {
        free(comm);
        return;
    }
    unshare_errhandler(comm->errhandler);
    add_to(&light_communicators, -1);
    give_slot(&communicators, &comm->slot);
}

void end_light_communicators(void)
{
    for (uint32_t place = 1; place <= communicators.places_used; place++) {
        communicator *comm = (communicator *)slot_at(&communicators, sizeof *comm, place);
        comm->slot.is_named = false;
        free_groups_of(comm);
    }
}
