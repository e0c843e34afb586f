/* A record costs its constructor no message. Its groups are made when they are first needed, since
 * most communicators between nodes never need them. */
#include "comm/real.h"

#include "real_mpi.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

communicator *world, *self, *latest_real;
MPI_Group world_members;
atomic_int unpromised;
int node_size;

static lw_map *records;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* Its callback finds the records of communicators that are freed behind the layer's back. */
static int watching_keyval;

typedef struct {
    communicator comm;
    real_record real;
} record_block;

static communicator *new_record(MPI_Comm handle, uint64_t name)
{
    record_block *block = malloc(sizeof *block);
    if (!block)
        return NULL;
    block->real = (real_record){.name = name, .place = PLACEMENTS};
    block->comm = (communicator){.handle = handle, .real = &block->real};
    atomic_init(&block->comm.holders, 1);
    return &block->comm;
}

static void learn_rank(communicator *comm)
{
    real_Comm_rank(comm->handle, &comm->rank);
    real_Comm_size(comm->handle, &comm->size);
}

/* The caller holds the mutex. MPI may give a handle to another thread as soon as it is free. */
static communicator *look_up(MPI_Comm comm)
{
    communicator *record = (communicator *)lw_map_get(records, (uintptr_t)comm);
    const bool is_gone = record && record->real->is_being_freed &&
                         !pthread_equal(record->real->freeing_thread, pthread_self());
    return is_gone ? NULL : record;
}

communicator *search_for_real(MPI_Comm comm)
{
    if (!layer_is_on)
        return NULL;
    if (comm == MPI_COMM_SELF)
        return self;
    lock(&mutex);
    communicator *record = latest_real = look_up(comm);
    unlock(&mutex);
    return record;
}

/* The caller holds the mutex. */
static void remove_entry(MPI_Comm comm)
{
    lw_map_set(&records, (uintptr_t)comm, 0);
    latest_real = NULL;
}

int after_set_attr(int result, MPI_Comm comm, int number, value_kind kind)
{
    communicator *record = result == MPI_SUCCESS ? find_real(comm) : NULL;
    return record ? list_attribute(record, number, kind) : result;
}

int after_delete_attr(int result, MPI_Comm comm, int number)
{
    communicator *record = result == MPI_SUCCESS ? find_real(comm) : NULL;
    if (record)
        unlist_attribute(record, number);
    return result;
}

int count_real_records(void)
{
    lock(&mutex);
    const size_t count = records ? records->count : 0;
    unlock(&mutex);
    return (int)count;
}

static void discard(communicator *record)
{
    const real_record *real = record->real;
    add_to(&unpromised, real->is_promised + real->real_idups_left + real->real_without_vote);
    drop_attributes(record);
    release_communicator(record);
}

static int forget(MPI_Comm comm, int key, void *value, void *extra_state)
{
    (void)key;
    (void)value;
    (void)extra_state;
    lock(&mutex);
    communicator *record = look_up(comm);
    const bool is_unexpected = record && !record->real->is_being_freed;
    if (is_unexpected)
        remove_entry(comm);
    unlock(&mutex);
    if (is_unexpected)
        discard(record);
    return MPI_SUCCESS;
}

int add_real_record(MPI_Comm comm, uint64_t name, const communicator *original, bool is_ready,
                    communicator **out)
{
    /* MPI may have made the communicator by a call of its own to the layer. */
    forget(comm, watching_keyval, NULL, NULL);
    communicator *record = *out = new_record(comm, name);
    if (!record)
        return refuse_for_memory();
    if (original) {
        record->rank = original->rank;
        record->size = original->size;
        record->is_like_world = original->is_like_world;
        record->real->place = original->real->place;
    } else {
        learn_rank(record);
    }
    if (is_ready)
        real_Comm_set_attr(comm, watching_keyval, NULL);
    lock(&mutex);
    const bool is_added = lw_map_set(&records, (uintptr_t)comm, (uintptr_t)record);
    unlock(&mutex);
    if (is_added)
        return MPI_SUCCESS;
    free(record);
    return refuse_for_memory();
}

/* MPICH advances nothing in a probe on a communicator of one process, or in one that finds a
 * message. So this probes the world, for a rare tag. */
void give_mpi_a_turn(void)
{
    real_Iprobe(0, INT16_MAX, MPI_COMM_WORLD, &(int){0}, MPI_STATUS_IGNORE);
}

static atomic_int freed_requests;

void count_freed_request(void)
{
    enum { MOST_TURNS = 1 << 16 };
    if (freed_requests < MOST_TURNS)
        add_to(&freed_requests, 1);
}

/* MVAPICH 4.1 crashes if a send whose request was freed ends after its communicator. A collective
 * of MPI's would have ended it, but one of lwgrp's does not. A turn ends one send. */
static void end_freed_sends(void)
{
    for (int left = atomic_exchange(&freed_requests, 0); left > 0; left--)
        give_mpi_a_turn();
}

int free_with_record(int (*free_comm)(MPI_Comm *), MPI_Comm *comm)
{
    lock(&mutex);
    communicator *found = layer_is_on && comm ? look_up(*comm) : NULL;
    if (found) {
        found->real->is_being_freed = true;
        found->real->freeing_thread = pthread_self();
    }
    unlock(&mutex);
    if (found && found->group.group)
        end_freed_sends();
    const int result = free_comm(comm);
    if (!found)
        return result;
    const uintptr_t handle = (uintptr_t)found->handle;
    lock(&mutex);
    found->real->is_being_freed = result == MPI_SUCCESS;
    if (result == MPI_SUCCESS && lw_map_get(records, handle) == (uintptr_t)found)
        remove_entry(found->handle);
    unlock(&mutex);
    if (result == MPI_SUCCESS)
        discard(found);
    return result;
}

int translate_members(MPI_Group from, int count, MPI_Group to, int **ranks)
{
    int *out = calloc(2 * (size_t)count + 1, sizeof *out);
    if (!out)
        return refuse_for_memory();
    int *in = out + count;
    for (int i = 0; i < count; i++)
        in[i] = i;
    const int result = from_mpi(real_Group_translate_ranks(from, count, in, to, out));
    if (result == MPI_SUCCESS)
        *ranks = out;
    else
        free(out);
    return result;
}

int open_space(const lwgrp_comm *group, const char *purpose, uint64_t number, lwgrp_comm *space)
{
    char name[64];
    snprintf(name, sizeof name, "%s %" PRIx64, purpose, number);
    return lwgrp_comm_dup_named(group, name, space);
}

int list_processes(MPI_Group members, int count, lwgrp_comm *list)
{
    int *addresses = NULL;
    list->group = NULL;
    int result = translate_members(members, count, world_members, &addresses);
    if (result == MPI_SUCCESS)
        result = lwgrp_comm_incl(&world->group, count, addresses, 0, list);
    free(addresses);
    return result;
}

int rename_list(lwgrp_comm *list, const char *purpose, uint64_t number)
{
    lwgrp_comm unnamed = *list;
    const int result = open_space(&unnamed, purpose, number, list);
    lwgrp_comm_free(&unnamed);
    return result;
}

static int make_list(communicator *comm)
{
    real_record *real = comm->real;
    if (comm->is_like_world)
        return open_space(&world->group, "real", real->name, &real->list);
    MPI_Group members = MPI_GROUP_NULL;
    real_Comm_group(comm->handle, &members);
    const int result = list_processes(members, size_of(comm), &real->list);
    real_Group_free(&members);
    return result == MPI_SUCCESS ? rename_list(&real->list, "real", real->name) : result;
}

/* Threads may be in MPI_Comm_create_group on one communicator at once. */
int find_list(communicator *comm, const lwgrp_comm **list)
{
    static pthread_mutex_t making = PTHREAD_MUTEX_INITIALIZER;
    *list = comm->real ? &comm->real->list : &comm->group;
    if (!comm->real)
        return MPI_SUCCESS;
    lock(&making);
    const int result = comm->real->list.group ? MPI_SUCCESS : make_list(comm);
    unlock(&making);
    return result;
}

int open_space_once(communicator *comm, const char *purpose, lwgrp_comm *space)
{
    const lwgrp_comm *list = NULL;
    if (space->group)
        return MPI_SUCCESS;
    const int result = find_list(comm, &list);
    return result == MPI_SUCCESS ? open_space(list, purpose, 0, space) : result;
}

int find_nonblocking(communicator *comm, const lwgrp_comm **space)
{
    communicator_extras *extras = NULL;
    const int result = find_extras(comm, &extras);
    if (result != MPI_SUCCESS)
        return result;
    *space = &extras->nonblocking;
    return open_space_once(comm, "nonblocking", &extras->nonblocking);
}

/* A true duplicate has channels of its own, which make its collectives and its children quicker. */
int make_group_of_real(communicator *comm)
{
    const lwgrp_comm *list = NULL;
    const int result = find_list(comm, &list);
    comm->collectives_before_index = COLLECTIVES_BEFORE_INDEX;
    return result == MPI_SUCCESS ? lwgrp_comm_dup(list, &comm->group) : result;
}

static int count_members_on_node(const lwgrp_comm *group)
{
    int count = 0;
    for (int rank = 0; rank < group->ring.group_size; rank++) {
        int flag = 0;
        lwgrp_comm_shares_memory(group, rank, &flag);
        count += flag;
    }
    return count;
}

/* A member that guessed would not agree with the others, so a lack of memory stops the job. */
placement find_placement(communicator *comm)
{
    const lwgrp_comm *list = NULL;
    if (size_of(comm) == 1 || size_of(comm) > node_size)
        return comm->real->place = size_of(comm) == 1 ? ALONE : ON_NETWORK;
    if (node_size == size_of(world))
        return comm->real->place = ON_NODE;
    if (find_list(comm, &list) != MPI_SUCCESS)
        stop_job("a collective", MPI_ERR_NO_MEM);
    return comm->real->place = count_members_on_node(list) == size_of(comm) ? ON_NODE : ON_NETWORK;
}

int start_real_records(MPI_Comm all)
{
    enum { NAME_OF_WORLD, NAME_OF_SELF };
    world = new_record(MPI_COMM_WORLD, NAME_OF_WORLD);
    self = new_record(MPI_COMM_SELF, NAME_OF_SELF);
    if (!world || !self)
        return MPI_ERR_NO_MEM;
    learn_rank(world);
    learn_rank(self);
    world->is_like_world = true;
    real_Comm_group(MPI_COMM_WORLD, &world_members);
    int result = lwgrp_comm_create(all, &world->group);
    if (result != MPI_SUCCESS)
        return result;
    record_errors_on(&world->group);
    node_size = count_members_on_node(&world->group);
    result = need_group(self);
    if (result != MPI_SUCCESS)
        return result;
    return from_mpi(real_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &watching_keyval, NULL));
}

void end_real_records(void)
{
    for (size_t i = 0; records && i < records->capacity; i++)
        if (records->entries[i].value)
            free_groups_of((communicator *)records->entries[i].value);
    latest_real = NULL;
    record_errors_on(NULL);
    free_groups_of(self);
    free_groups_of(world);
}
