#include "comm/communicator.h"

#include "base/references.h"
#include "real_mpi.h"

#include <stdlib.h>

communicator world, self;
slot_table communicators = {.mutex = PTHREAD_MUTEX_INITIALIZER};
pthread_mutex_t communicator_mutex = PTHREAD_MUTEX_INITIALIZER;

int new_communicator(const communicator *parent, communicator **out)
{
    communicator *comm = (communicator *)take_slot(&communicators, sizeof *comm);
    if (!comm)
        return REFUSE(MPI_ERR_NO_MEM, "out of memory, or %d light communicators are alive",
                      SLOT_PLACES - 1);
    comm->group.group = NULL;
    comm->handle = (MPI_Comm)handle_of_integer((int)(COMM_BASE + comm->slot.number));
    comm->attributes = NULL;
    comm->topology = NULL;
    comm->extras = NULL;
    atomic_init(&comm->holders, 1);
    comm->collectives_before_index = 0;
    comm->is_like_world = false;

    lock(&communicator_mutex);
    comm->errhandler = parent->errhandler;
    const int result = is_predefined_errhandler(comm->errhandler)
                           ? MPI_SUCCESS
                           : hold_errhandler(comm->errhandler);
    unlock(&communicator_mutex);
    if (result == MPI_SUCCESS)
        *out = comm;
    else
        give_slot(&communicators, &comm->slot);
    return result;
}

communicator_extras *extras_of(communicator *comm)
{
    if (!comm->extras && (comm->extras = malloc(sizeof *comm->extras)))
        *comm->extras = (communicator_extras){
            .hints = MPI_INFO_NULL, .members = MPI_GROUP_NULL, .buffer_size = NO_BUFFER};
    return comm->extras;
}

static void free_extras(communicator_extras *extras)
{
    if (extras->hints != MPI_INFO_NULL)
        real_Info_free(&extras->hints);
    if (extras->members != MPI_GROUP_NULL)
        release_group(&extras->members);
    lwgrp_comm_free(&extras->neighbourhood);
    lwgrp_comm_free(&extras->nonblocking);
    free(extras->partitioned[0].entries);
    free(extras->partitioned[1].entries);
    free(extras->name);
    free(extras);
}

void destroy_communicator(communicator *comm)
{
    lwgrp_comm_free(&comm->group);
    if (!is_predefined_errhandler(comm->errhandler))
        release_errhandler(&comm->errhandler);
    if (comm->topology)
        release_topology(comm->topology);
    if (comm->extras)
        free_extras(comm->extras);
    comm->extras = NULL;
    give_slot(&communicators, &comm->slot);
}

void free_all_groups(void)
{
    for (uint32_t place = 1; place <= communicators.places_used; place++) {
        communicator *comm = (communicator *)slot_at(&communicators, sizeof *comm, place);
        comm->slot.is_named = false;
        lwgrp_comm_free(&comm->group);
        if (comm->extras) {
            lwgrp_comm_free(&comm->extras->neighbourhood);
            lwgrp_comm_free(&comm->extras->nonblocking);
        }
    }
    record_errors_on(NULL);
    lwgrp_comm_free(&self.group);
    lwgrp_comm_free(&world.group);
}
