/* The whole buffer travels as one message, once its last partition is ready. MPI allows that.
 *
 * Partitioned requests match in the order in which they were made, not in that of their starts. So
 * the nth request with one partner and tag has the nth of a row of spaces for messages. One that is
 * freed unused does not count, so a request gets its number only when it or a later one starts.
 */
#include "message/partitioned.h"

#include "message/plain.h"

#include <stdlib.h>

typedef struct partitioned {
    request_owner owner;
    message whole;
    struct partitioned *earlier, *later; /* among those of the communicator that have no number */
    bool has_number;
    uint64_t number;
    lwgrp_comm space;
    int partitions;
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
    lw_map **counts = &extras->partitioned[m->mode == RECEIVE];
    const uint64_t key = (uint64_t)m->tag << 32 | (uint32_t)m->rank;
    for (partitioned *p = extras->first_unnumbered; !last->has_number; p = p->later) {
        if (p->whole.mode != m->mode || p->whole.rank != m->rank || p->whole.tag != m->tag)
            continue;
        p->number = lw_map_get(*counts, key);
        if (!lw_map_set(counts, key, p->number + 1))
            return false;
        p->has_number = true;
        delist(p, extras);
    }
    return true;
}

static int make_space(partitioned *p)
{
    lock(&communicator_mutex);
    const bool has_number = number_up_to(p, p->owner.comm->extras);
    unlock(&communicator_mutex);
    return has_number ? open_space(&p->owner.comm->group, "partitioned", p->number, &p->space)
                      : refuse_for_memory();
}

/* A send stays open until its last partition is ready. */
static int post_whole(lwgrp_request request, partitioned *p)
{
    const int result = add_message(request, p->owner.comm, &p->space, &p->whole);
    lwgrp_request_close(request);
    return result;
}

static int start(lwgrp_request request, void *data)
{
    partitioned *p = data;
    const int result = p->space.group ? MPI_SUCCESS : make_space(p);
    if (result != MPI_SUCCESS)
        return result;
    if (p->whole.mode == RECEIVE || p->partitions == 0)
        return post_whole(request, p);
    p->owner.unready_partitions = p->partitions;
    return MPI_SUCCESS;
}

static void release(void *data, int error)
{
    partitioned *p = data;
    lock(&communicator_mutex);
    if (!p->has_number)
        delist(p, p->owner.comm->extras);
    unlock(&communicator_mutex);
    forget_message(&p->whole);
    lwgrp_comm_free(&p->space);
    release_owner(p, error);
}

static const lwgrp_request_hooks hooks = {.start = start, .release = release};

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
    communicator_extras *extras = NULL;
    int result = check_partitioning(partitions, &m);
    if (result == MPI_SUCCESS)
        result = find_extras(comm, &extras);
    if (result != MPI_SUCCESS)
        return result;
    partitioned *p = new_owner(sizeof *p, comm, false);
    result = p ? keep_message(comm, &m, &p->whole) : refuse_for_memory();
    if (result != MPI_SUCCESS) {
        if (p)
            release_owner(p, MPI_SUCCESS);
        return result;
    }
    p->partitions = partitions;
    lock(&communicator_mutex);
    enlist(p, extras);
    unlock(&communicator_mutex);
    return hand_over_compound(&hooks, p, handle);
}

/* Check that the request is a partitioned one of this mode, and has all the listed partitions. */
static int check_partitions(const light_request *found, message_mode mode, int length,
                            const int partitions[])
{
    const partitioned *p = (const partitioned *)found->owner;
    if (!p || found->hooks != &hooks || p->whole.mode != mode)
        return REFUSE(MPI_ERR_REQUEST, "the request is not from %s",
                      mode == RECEIVE ? "MPI_Precv_init" : "MPI_Psend_init");
    if (length > 0 && !partitions)
        return refuse_null("array_of_partitions");
    for (int i = 0; i < length; i++)
        if (partitions[i] < 0 || partitions[i] >= p->partitions)
            return REFUSE(MPI_ERR_ARG, "a partition is %d, but the request has %d", partitions[i],
                          p->partitions);
    return MPI_SUCCESS;
}

static int mark_ready(const light_request *found, int count)
{
    atomic_int *unready = &found->owner->unready_partitions;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it is a partitioned request */
    if (*unready <= 0)
        return REFUSE(MPI_ERR_REQUEST, "the request is not started, or all partitions are ready");
    const int left = add_to(unready, -count);
    if (left == 0)
        return post_whole(found->request, (partitioned *)found->owner);
    if (left > 0)
        return MPI_SUCCESS;
    add_to(unready, count);
    return REFUSE(MPI_ERR_ARG, "a partition has been marked twice");
}

/* Check the listed partitions, and mark `count` as ready. */
static int pready(const char *function, int length, const int listed[], int count,
                  MPI_Request handle)
{
    light_request found;
    if (!find_request(handle, &found))
        return raise_for_stale(function);
    int result = check_partitions(&found, STANDARD_SEND, length, listed);
    if (result == MPI_SUCCESS && count > 0)
        result = mark_ready(&found, count);
    return conclude(found.comm, function, result);
}

int light_pready_range(const char *function, int low, int high, MPI_Request handle)
{
    return pready(function, 2, (int[]){low, high}, (int)((unsigned)high - (unsigned)low + 1),
                  handle);
}

int light_pready_list(const char *function, int length, const int partitions[], MPI_Request handle)
{
    return pready(function, length, partitions, length, handle);
}

int light_parrived(const char *function, MPI_Request handle, int partition, int *flag)
{
    light_request found;
    if (!find_request(handle, &found))
        return raise_for_stale(function);
    const int result =
        flag ? check_partitions(&found, RECEIVE, 1, &partition) : refuse_null("flag");
    return conclude(found.comm, function,
                    result ? result : lwgrp_request_done(found.request, flag));
}
