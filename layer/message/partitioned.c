/* The whole buffer travels as one message, once its last partition is ready. MPI allows that.
 *
 * Partitioned requests match in the order in which they were made, not in that of their starts. So
 * the nth request with one partner and tag has the nth of a row of spaces for messages. One that is
 * freed unused does not count, so a request gets its number only when it or a later one starts.
 */
#include "message/partitioned.h"

#include "message/persistent.h"
#include "message/plain.h"

#include <stdlib.h>

typedef struct partitioned {
    message whole;
    communicator *comm;
    struct partitioned *earlier, *later; /* among those of the communicator that have no number */
    bool has_number;
    uintptr_t number;
    lwgrp_comm space;
    int partitions;
    atomic_int unready;
} partitioned;

/* The caller of these three holds the mutex. */
static void enlist(partitioned *p, communicator_extras *extras)
{
    p->earlier = extras->last_unnumbered;
    *(p->earlier ? &p->earlier->later : &extras->first_unnumbered) = p;
    extras->last_unnumbered = p;
}

static void delist(const partitioned *p, communicator_extras *extras)
{
    *(p->earlier ? &p->earlier->later : &extras->first_unnumbered) = p->later;
    *(p->later ? &p->later->earlier : &extras->last_unnumbered) = p->earlier;
}

static bool number_up_to(const partitioned *last, communicator_extras *extras)
{
    const message *m = &last->whole;
    map *counts = &extras->partitioned[m->mode == RECEIVE];
    const uintptr_t key = (uintptr_t)((uint64_t)m->tag << 32 | (uint32_t)m->rank);
    for (partitioned *p = extras->first_unnumbered; !last->has_number; p = p->later) {
        if (p->whole.mode != m->mode || p->whole.rank != m->rank || p->whole.tag != m->tag)
            continue;
        p->number = map_get(counts, key);
        if (!map_set(counts, key, p->number + 1))
            return false;
        p->has_number = true;
        delist(p, extras);
    }
    return true;
}

static int make_space(partitioned *p)
{
    lock(&communicator_mutex);
    const bool has_number = number_up_to(p, p->comm->extras);
    unlock(&communicator_mutex);
    return has_number ? open_space(&p->comm->group, "partitioned", p->number, &p->space)
                      : refuse_for_memory();
}

static int start(light_request *request)
{
    partitioned *p = request->data;
    const int result = p->space.group ? MPI_SUCCESS : make_space(p);
    if (result != MPI_SUCCESS)
        return result;
    if (request->role == RECEIVES || p->partitions == 0)
        return post_message(request, 0, &p->space, &p->whole);
    p->unready = p->partitions;
    set_state(request, FILLING);
    return MPI_SUCCESS;
}

static void release(void *data)
{
    partitioned *p = data;
    lock(&communicator_mutex);
    if (!p->has_number)
        delist(p, p->comm->extras);
    unlock(&communicator_mutex);
    forget_message(&p->whole);
    lwgrp_comm_free(&p->space);
    free(p);
}

static const request_kind kind = {.start = start, .release = release};

static int check_partitioning(int partitions, message *m)
{
    if (partitions < 0)
        return REFUSE(MPI_ERR_ARG, "partitions is %d, but must not be negative", partitions);
    if (m->rank == MPI_ANY_SOURCE)
        return REFUSE(MPI_ERR_RANK, "a partitioned receive cannot take MPI_ANY_SOURCE");
    if (m->data.count > 0 && __builtin_mul_overflow(m->data.count, partitions, &m->data.count))
        return REFUSE(MPI_ERR_COUNT, "the partitions have too many elements");
    return check_tag(m->tag);
}

int light_partitioned_init(communicator *comm, int partitions, message m, MPI_Request *handle)
{
    partitioned *p = calloc(1, sizeof *p);
    int result = p ? check_partitioning(partitions, &m) : refuse_for_memory();
    communicator_extras *extras = NULL;
    if (result == MPI_SUCCESS)
        result = find_extras(comm, &extras);
    if (result == MPI_SUCCESS)
        result = keep_message(comm, &m);
    if (result != MPI_SUCCESS) {
        free(p);
        return result;
    }
    p->whole = m;
    p->comm = comm;
    p->partitions = partitions;
    lock(&communicator_mutex);
    enlist(p, extras);
    unlock(&communicator_mutex);
    light_request *request = NULL;
    result = new_request(comm, role_for(&m), &kind, p, &request);
    return result == MPI_SUCCESS ? hand_over(request, result, handle) : result;
}

static int check_partition(const light_request *request, int partition)
{
    const partitioned *p = request->data;
    if (partition >= 0 && partition < p->partitions)
        return MPI_SUCCESS;
    return REFUSE(MPI_ERR_ARG, "a partition is %d, but the request has %d", partition,
                  p->partitions);
}

static int check_filling(const light_request *request, int count)
{
    if (request->kind != &kind || request->role != SENDS)
        return REFUSE(MPI_ERR_REQUEST, "the request is not from MPI_Psend_init");
    if (count != 0 && state_of(request) != FILLING)
        return REFUSE(MPI_ERR_REQUEST, "the request is not started, or all partitions are ready");
    return MPI_SUCCESS;
}

static int mark_ready(light_request *request, int count)
{
    partitioned *p = request->data;
    const int left = count > 0 ? add_to(&p->unready, -count) : 1;
    if (left > 0)
        return MPI_SUCCESS;
    const int result = left == 0 ? post_message(request, 0, &p->space, &p->whole)
                                 : REFUSE(MPI_ERR_ARG, "a partition has been marked twice");
    if (result == MPI_SUCCESS)
        set_state(request, ACTIVE);
    else
        finish_request(request, result);
    return result;
}

int light_pready_range(const char *function, int low, int high, MPI_Request handle)
{
    light_request *request = find_request((uintptr_t)handle);
    if (!request)
        return raise_for_stale(function);
    int result = check_filling(request, 1);
    if (result == MPI_SUCCESS)
        result = check_partition(request, low);
    if (result == MPI_SUCCESS)
        result = check_partition(request, high);
    if (result == MPI_SUCCESS)
        result = mark_ready(request, high - low + 1);
    return conclude(request->comm, function, result);
}

int light_pready_list(const char *function, int length, const int partitions[], MPI_Request handle)
{
    light_request *request = find_request((uintptr_t)handle);
    if (!request)
        return raise_for_stale(function);
    int result = length > 0 && !partitions ? refuse_null("array_of_partitions")
                                           : check_filling(request, length);
    for (int i = 0; i < length && result == MPI_SUCCESS; i++)
        result = check_partition(request, partitions[i]);
    if (result == MPI_SUCCESS)
        result = mark_ready(request, length);
    return conclude(request->comm, function, result);
}

int light_parrived(const char *function, MPI_Request handle, int partition, int *flag)
{
    light_request *request = find_request((uintptr_t)handle);
    if (!request)
        return raise_for_stale(function);
    int result = flag ? MPI_SUCCESS : refuse_null("flag");
    if (request->kind != &kind || request->role != RECEIVES)
        result = REFUSE(MPI_ERR_REQUEST, "the request is not from MPI_Precv_init");
    if (result == MPI_SUCCESS)
        result = check_partition(request, partition);
    if (result != MPI_SUCCESS)
        return raise_on(request->comm, function, result);

    /* Threads may ask about their own partitions of one request at once. */
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    lock(&mutex);
    *flag = state_of(request) == INACTIVE || test_request(request);
    unlock(&mutex);
    return MPI_SUCCESS;
}
