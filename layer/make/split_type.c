#include "make/split_type.h"

#include "base/figures.h"
#include "comm/members.h"
#include "make/constructors.h"
#include "real_mpi.h"

static int shared_memory_color;

/* Let MPI split a real communicator. The colour is the address of the first member of the caller's
 * part, and the key becomes the caller's rank in it. */
static int ask_mpi(MPI_Comm real, int type, MPI_Info info, int *color, int *key)
{
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Group members = MPI_GROUP_NULL;
    *color = MPI_UNDEFINED;
    const int result = from_mpi(real_Comm_split_type(real, type, *key, info, &part));
    if (result != MPI_SUCCESS || part == MPI_COMM_NULL)
        return result;
    real_Comm_rank(part, key);
    real_Comm_group(part, &members);
    real_Group_translate_ranks(members, 1, &(int){0}, world_members, color);
    real_Group_free(&members);
    return from_mpi(real_Comm_free(&part));
}

int learn_shared_memory(MPI_Comm all)
{
    return ask_mpi(all, MPI_COMM_TYPE_SHARED, MPI_INFO_NULL, &shared_memory_color, &(int){0});
}

static bool has_keys(MPI_Info info)
{
    int count = 0;
    if (info != MPI_INFO_NULL)
        real_Info_get_nkeys(info, &count);
    return count > 0;
}

int light_split_type(communicator *parent, int type, int key, MPI_Info info, MPI_Comm *made)
{
    *made = MPI_COMM_NULL;
    /* A member that opts out cannot tell which type the others have passed. */
    int needs_mpi = type != MPI_UNDEFINED && (type != MPI_COMM_TYPE_SHARED || has_keys(info));
    int result =
        lwgrp_comm_allreduce(MPI_IN_PLACE, &needs_mpi, 1, MPI_INT, MPI_MAX, &parent->group);
    int color = type == MPI_UNDEFINED ? MPI_UNDEFINED : shared_memory_color;
    if (result == MPI_SUCCESS && needs_mpi) {
        MPI_Comm real = MPI_COMM_NULL;
        result = lwgrp_comm_to_mpicomm(&parent->group, &real);
        if (result != MPI_SUCCESS)
            return result;
        count_stand_in("MPI_Comm_split_type");
        result = ask_mpi(real, type, info, &color, &key);
        real_Comm_free(&real);
    }
    if (result == MPI_SUCCESS)
        result = light_split(parent, color, key, made);
    return result == MPI_SUCCESS ? add_hints_to_new(info, made) : result;
}
