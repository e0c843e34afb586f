#define _POSIX_C_SOURCE 200809L
#include "comm/labels.h"

#include "base/lone.h"
#include "real_mpi.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int light_set_name(communicator *comm, const char *name)
{
    if (!name)
        return refuse_null("comm_name");
    char *copy = strndup(name, MPI_MAX_OBJECT_NAME - 1);
    lock(&communicator_mutex);
    communicator_extras *extras = copy ? extras_of(comm) : NULL;
    char *unused = extras ? extras->name : copy;
    if (extras)
        extras->name = copy;
    unlock(&communicator_mutex);
    free(unused);
    return extras ? MPI_SUCCESS : refuse_for_memory();
}

int light_get_name(communicator *comm, char *name, int *length)
{
    if (!name)
        return refuse_null("comm_name");
    lock(&communicator_mutex);
    const char *stored = comm->extras && comm->extras->name ? comm->extras->name : "";
    *length = snprintf(name, MPI_MAX_OBJECT_NAME, "%s", stored);
    unlock(&communicator_mutex);
    return MPI_SUCCESS;
}

static int add_hints(MPI_Info *hints, MPI_Info added)
{
    if (*hints == MPI_INFO_NULL)
        return real_Info_dup(added, hints);
    int count = 0;
    int result = real_Info_get_nkeys(added, &count);
    for (int i = 0; i < count && result == MPI_SUCCESS; i++) {
        char key[MPI_MAX_INFO_KEY + 1];
        char value[MPI_MAX_INFO_VAL + 1];
        int found = 0;
        real_Info_get_nthkey(added, i, key);
        real_Info_get(added, key, MPI_MAX_INFO_VAL, value, &found);
        result = real_Info_set(*hints, key, value);
    }
    return result;
}

/* The hints have a mutex of their own, because MPI is called under it. */
static pthread_mutex_t hints_mutex = PTHREAD_MUTEX_INITIALIZER;

static MPI_Info *hints_of(communicator *comm)
{
    communicator_extras *extras = NULL;
    return find_extras(comm, &extras) == MPI_SUCCESS ? &extras->hints : NULL;
}

int light_set_info(communicator *comm, MPI_Info info)
{
    if (info == MPI_INFO_NULL)
        return MPI_SUCCESS;
    MPI_Info *hints = hints_of(comm);
    if (!hints)
        return refuse_for_memory();
    lock(&hints_mutex);
    const int result = add_hints(hints, info);
    unlock(&hints_mutex);
    return from_mpi(result);
}

/* MPI libraries differ in which hints they keep and which defaults they add. So a real communicator
 * is given the hints, and its answer is passed on. */
int light_get_info(communicator *comm, MPI_Info *info)
{
    const MPI_Info *hints = hints_of(comm);
    MPI_Comm witness = MPI_COMM_NULL;
    if (!hints)
        return refuse_for_memory();
    lock(&hints_mutex);
    int result = copy_lone_comm(*hints, &witness);
    unlock(&hints_mutex);
    if (result != MPI_SUCCESS)
        return result;
    result = from_mpi(real_Comm_get_info(witness, info));
    real_Comm_free(&witness);
    return result;
}
