/* A record costs its constructor no message. */
#include "comm/real.h"

#include "real_mpi.h"

#include <stdlib.h>

communicator *self, *latest_real;
atomic_int unpromised;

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
    int result = make_group_of_world(all);
    if (result == MPI_SUCCESS)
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
