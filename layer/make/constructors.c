#include "make/constructors.h"

#include "comm/attributes.h"
#include "comm/labels.h"
#include "comm/members.h"
#include "message/message.h"
#include "real_mpi.h"
#include "request/progress.h"

#include <stdlib.h>

static void give_up(communicator *comm, MPI_Comm *handle)
{
    *handle = MPI_COMM_NULL;
    drop_handle_of(comm);
    release_communicator(comm);
}

int light_free(communicator *comm, MPI_Comm *handle)
{
    const int result = comm->attributes ? delete_attributes(comm) : MPI_SUCCESS;
    if (result == MPI_SUCCESS)
        give_up(comm, handle);
    return result;
}

int light_disconnect(communicator *comm, MPI_Comm *handle)
{
    const int result = lwgrp_comm_barrier(&comm->group);
    return result == MPI_SUCCESS ? light_free(comm, handle) : result;
}

void discard_new(MPI_Comm *made)
{
    if (*made == MPI_COMM_NULL)
        return;
    communicator *comm = find_light(*made);
    delete_attributes(comm);
    drop_attributes(comm);
    give_up(comm, made);
}

int add_hints_to_new(MPI_Info hints, MPI_Comm *made)
{
    const int result =
        *made == MPI_COMM_NULL ? MPI_SUCCESS : light_set_info(find_light(*made), hints);
    if (result != MPI_SUCCESS)
        discard_new(made);
    return result;
}

static int begin(communicator *parent, communicator **child, MPI_Comm *made)
{
    *made = MPI_COMM_NULL;
    return new_communicator(parent, child);
}

/* Give the program the handle, unless there was an error or the caller is no member. */
static int end(communicator *child, int result, MPI_Comm *made)
{
    if (result == MPI_SUCCESS && child->group.group) {
        child->rank = child->group.ring.group_rank;
        child->size = child->group.ring.group_size;
        *made = child->handle;
    } else {
        give_up(child, made);
    }
    return result;
}

static int duplicate_group(communicator *parent, const lwgrp_comm *group, MPI_Comm *made)
{
    communicator *child = NULL;
    const int result = begin(parent, &child, made);
    if (result != MPI_SUCCESS)
        return result;
    child->collectives_before_index = COLLECTIVES_BEFORE_INDEX;
    child->is_like_world = parent->is_like_world && group == &parent->group;
    return end(child, lwgrp_comm_dup(group, &child->group), made);
}

/* What a duplicate has beyond its members. */
static int inherit(communicator *parent, MPI_Info hints, communicator *child)
{
    child->topology = parent->topology;
    if (child->topology)
        add_to(&child->topology->holders, 1);
    const int result = light_set_info(child, hints);
    return result == MPI_SUCCESS ? copy_attributes(parent, child) : result;
}

int light_dup(communicator *parent, MPI_Info hints, MPI_Comm *made)
{
    int result = duplicate_group(parent, &parent->group, made);
    if (result == MPI_SUCCESS)
        result = inherit(parent, hints, find_light(*made));
    if (result != MPI_SUCCESS)
        discard_new(made);
    return result;
}

/* lwgrp writes the group into the child when the request finishes, so the request holds the child.
 */
typedef struct {
    request_owner owner;
    communicator *child;
} duplication;

static void end_duplication(void *data, int error)
{
    release_communicator(((duplication *)data)->child);
    release_owner(data, error);
}

int light_idup(communicator *parent, MPI_Info hints, MPI_Comm *made, MPI_Request *handle)
{
    static const lwgrp_request_hooks hooks = {.release = end_duplication};
    communicator *child = NULL;
    const lwgrp_comm *group = &parent->group;
    *made = MPI_COMM_NULL;
    /* A real parent may have no group yet, and this call must not wait for one. */
    int result = parent->real ? find_nonblocking(parent, &group) : MPI_SUCCESS;
    if (result == MPI_SUCCESS)
        result = begin(parent, &child, made);
    if (result != MPI_SUCCESS)
        return result;
    child->collectives_before_index = COLLECTIVES_BEFORE_INDEX;
    child->is_like_world = parent->is_like_world;
    *made = child->handle;
    lwgrp_request request = LWGRP_REQUEST_NULL;
    duplication *d = new_owner(sizeof *d, parent, true);
    if (d) {
        hold_communicator(d->child = child);
        result = lwgrp_comm_idup(group, &child->group, &request);
    }
    result = d ? hand_over_with(&hooks, d, result, request, handle) : refuse_for_memory();
    /* The other members go on with the operation even if a copy callback fails here. */
    if (result == MPI_SUCCESS && (result = inherit(parent, hints, child)) != MPI_SUCCESS) {
        *handle = MPI_REQUEST_NULL;
        lwgrp_request_free(&request);
    }
    if (result != MPI_SUCCESS)
        discard_new(made);
    return result;
}

/* MPI forbids a negative colour. MPICH takes one all the same, and some programs pass a hash. */
static bool is_valid_color(int color)
{
#ifdef OPEN_MPI
    return color >= 0 || color == MPI_UNDEFINED;
#else
    (void)color;
    return true;
#endif
}

/* A program may send to any rank, so the new group is indexed at once. A member whose colour is
 * wrong takes part first, so that the others finish. */
int light_split(communicator *parent, int color, int key, MPI_Comm *made)
{
    communicator *child = NULL;
    int result = begin(parent, &child, made);
    if (result != MPI_SUCCESS)
        return result;
    result = lwgrp_comm_split_indexed(&parent->group, is_valid_color(color) ? color : MPI_UNDEFINED,
                                      key, &child->group);
    if (result == MPI_SUCCESS && !is_valid_color(color))
        result =
            REFUSE(MPI_ERR_ARG, "color is %d, but must be MPI_UNDEFINED or not negative", color);
    return end(child, result, made);
}

int take_first_members(communicator *parent, int size, MPI_Comm *made)
{
    if (size == size_of(parent))
        return duplicate_group(parent, &parent->group, made);
    return light_split(parent, rank_in(parent) < size ? 0 : MPI_UNDEFINED, 0, made);
}

static int find_place(MPI_Group members, int *rank, int *size)
{
    if (members == MPI_GROUP_NULL)
        return REFUSE(MPI_ERR_GROUP, "group is MPI_GROUP_NULL");
    const int result = real_Group_rank(members, rank);
    return from_mpi(result == MPI_SUCCESS ? real_Group_size(members, size) : result);
}

static int refuse_outsiders(void)
{
    return REFUSE(MPI_ERR_GROUP, "group has a process that is not in the communicator, or that has "
                                 "passed another group");
}

/* The members may pass different groups, which are then disjoint. So the address of a group's first
 * member serves as its colour. */
int light_create(communicator *parent, MPI_Group members, MPI_Comm *made)
{
    int rank = MPI_UNDEFINED;
    int size = 0;
    int color = MPI_UNDEFINED;
    *made = MPI_COMM_NULL;
    int result = find_place(members, &rank, &size);
    if (result != MPI_SUCCESS)
        return result;
    if (rank != MPI_UNDEFINED)
        real_Group_translate_ranks(members, 1, &(int){0}, world_members, &color);
    result = light_split(parent, color, rank, made);
    if (result != MPI_SUCCESS || rank == MPI_UNDEFINED ||
        (*made != MPI_COMM_NULL && size_of(find_light(*made)) == size))
        return result;
    discard_new(made);
    return refuse_outsiders();
}

int list_ranks(communicator *parent, int count, const int ranks[], const char *purpose, int tag,
               lwgrp_comm *list)
{
    const lwgrp_comm *all = NULL;
    list->group = NULL;
    int result = check_tag(tag);
    if (result == MPI_SUCCESS)
        result = find_list(parent, &all);
    if (result == MPI_SUCCESS)
        result = lwgrp_comm_incl(all, count, ranks, 0, list);
    return result == MPI_SUCCESS ? rename_list(list, purpose, (uint64_t)tag) : result;
}

static int list_members(communicator *parent, MPI_Group members, int tag, lwgrp_comm *list)
{
    const lwgrp_comm *all = NULL;
    int *ranks = NULL;
    int rank = MPI_UNDEFINED;
    int size = 0;
    list->group = NULL;
    int result = check_tag(tag);
    if (result == MPI_SUCCESS)
        result = find_place(members, &rank, &size);
    if (result != MPI_SUCCESS || rank == MPI_UNDEFINED)
        return result;
    result = find_list(parent, &all);
    if (result == MPI_SUCCESS)
        result = translate_members(members, size, world_members, &ranks);
    for (int i = 0; i < size && result == MPI_SUCCESS; i++) {
        if (ranks[i] != MPI_UNDEFINED)
            lwgrp_comm_rank_of(all, ranks[i], &ranks[i]);
        if (ranks[i] == MPI_UNDEFINED)
            result = refuse_outsiders();
    }
    if (result == MPI_SUCCESS)
        result = list_ranks(parent, size, ranks, "group", tag, list);
    free(ranks);
    return result;
}

/* A list needs no message, and its duplicate involves only its members. */
int light_create_group(communicator *parent, MPI_Group members, int tag, MPI_Comm *made)
{
    lwgrp_comm list;
    *made = MPI_COMM_NULL;
    int result = list_members(parent, members, tag, &list);
    if (list.group)
        result = duplicate_group(parent, &list, made);
    lwgrp_comm_free(&list);
    return result;
}
