/* Sends and receives go to lwgrp in one batch, since a call for each would poll once for each. */
#include "request/set.h"

#include "request/progress.h"

#include <stdlib.h>

static bool make_room(request_set *set)
{
    if (set->count <= SHORT_SET) {
        set->heap = NULL;
        set->light = set->room.light;
        set->batch = set->room.batch;
        set->real = set->room.real;
        set->indices = set->room.indices;
        return true;
    }
    set->heap = malloc((size_t)set->count * (sizeof set->room / SHORT_SET));
    if (!set->heap)
        return false;
    set->light = set->heap;
    set->batch = (lwgrp_request *)(set->light + set->count);
    set->real = (MPI_Request *)(set->batch + set->count);
    set->indices = (int *)(set->real + set->count);
    return true;
}

int open_set(request_set *set, const char *function, int count, const MPI_Request handles[])
{
    set->count = count;
    set->has_light = set->has_real = false;
    if (!make_room(set)) {
        raise_on(NULL, function, refuse_for_memory());
        return MPI_ERR_NO_MEM;
    }
    for (int i = 0; i < count; i++) {
        const bool is_light = is_light_request(handles[i]);
        light_request *request = is_light ? find_request((uintptr_t)handles[i]) : NULL;
        if (is_light && (!request || request->role == MATCHED)) {
            free(set->heap);
            raise_for_stale(function);
            return MPI_ERR_REQUEST;
        }
        set->light[i] = request && state_of(request) != INACTIVE ? request : NULL;
        set->real[i] = is_light ? MPI_REQUEST_NULL : handles[i];
        set->has_light |= set->light[i] != NULL;
        set->has_real |= set->real[i] != MPI_REQUEST_NULL;
    }
    return MPI_SUCCESS;
}

void close_set(request_set *set, MPI_Request handles[])
{
    for (int i = 0; handles && set->has_real && i < set->count; i++)
        if (!is_light_request(handles[i]) && handles[i] != MPI_REQUEST_NULL)
            handles[i] = set->real[i];
    if (set->heap)
        free(set->heap);
}

static bool goes_in_batch(const light_request *request)
{
    return state_of(request) == ACTIVE && (request->role == SENDS || request->role == RECEIVES) &&
           request->parts[0] != LWGRP_REQUEST_NULL;
}

/* lwgrp returns the first error of a batch. A receive has its own in its status. An error that no
 * receive explains is that of a send, and then every send that has ended with it counts as failed.
 */
static int error_of_sends(const request_set *set, int done, int result)
{
    for (int i = 0; result != MPI_SUCCESS && i < done; i++) {
        const light_request *request = set->light[set->indices[i]];
        if (request->role == RECEIVES && request->status.MPI_ERROR == result)
            return MPI_SUCCESS;
    }
    return result;
}

/* The first `done` entries of `indices` are the places of the requests that lwgrp has completed. */
static void finish_batch(const request_set *set, int done, int result)
{
    const int send_error = error_of_sends(set, done, result);
    for (int i = 0; i < done; i++) {
        light_request *request = set->light[set->indices[i]];
        request->parts[0] = LWGRP_REQUEST_NULL;
        finish_request(request, request->role == RECEIVES ? request->status.MPI_ERROR : send_error);
    }
}

/* `members` is how many requests the batch has. `indices` has their places. */
static void advance_batch(request_set *set, int members, patience wait)
{
    int done = members;
    int result;
    if (wait == WAIT_FOR_ALL)
        result = lwgrp_waitall(set->count, set->batch);
    else if (wait == WAIT_FOR_ONE)
        result = lwgrp_waitsome(set->count, set->batch, &done, set->indices);
    else
        result = lwgrp_testsome(set->count, set->batch, &done, set->indices);
    finish_batch(set, done, result);
}

void advance_set(request_set *set, patience wait)
{
    int members = 0;
    bool has_others = set->has_real;
    for (int i = 0; i < set->count; i++) {
        light_request *request = set->light[i];
        set->batch[i] = LWGRP_REQUEST_NULL;
        if (!request)
            continue;
        if (goes_in_batch(request)) {
            set->batch[i] = request->parts[0];
            set->indices[members++] = i;
            continue;
        }
        has_others = true;
        if (wait == WAIT_FOR_ALL)
            wait_for_light(request);
        else
            test_request(request);
    }
    if (members > 0)
        advance_batch(set, members, wait == WAIT_FOR_ONE && has_others ? NO_WAIT : wait);
    else if (!set->has_light)
        give_turn();
}

bool wait_for_plain_messages(int count, MPI_Request handles[], MPI_Status *statuses)
{
    request_set set;
    if (count > SHORT_SET)
        return false;
    for (int i = 0; i < count; i++) {
        light_request *request =
            is_light_request(handles[i]) ? find_request((uintptr_t)handles[i]) : NULL;
        if (!request || request->kind || !goes_in_batch(request))
            return false;
        set.room.light[i] = request;
        set.room.batch[i] = request->parts[0];
        set.room.indices[i] = i;
    }
    const int result = lwgrp_waitall(count, set.room.batch);
    if (result != MPI_SUCCESS) {
        set.light = set.room.light;
        set.indices = set.room.indices;
        finish_batch(&set, count, result);
        return false;
    }
    for (int i = 0; i < count; i++) {
        light_request *request = set.room.light[i];
        if (statuses != MPI_STATUSES_IGNORE) {
            statuses[i] = request->status;
            statuses[i].MPI_ERROR = MPI_SUCCESS;
        }
        handles[i] = MPI_REQUEST_NULL;
        release_communicator(request->comm);
        give_slot(&light_requests, &request->slot);
    }
    add_to(&pending_requests, -count);
    return true;
}
