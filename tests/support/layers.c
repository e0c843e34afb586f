#include "layers.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "ledger.h"

int tag_limit;
bool packs_short;
atomic_long post_fuse;
bool (*give_up)(void);

static bool synchronous, delayed;
static uint64_t seed;

void choose_layer(void)
{
    const char *name = getenv("LWGRP_TEST_LAYER");
    const bool probing = name && strcmp(name, "probing") == 0;
    synchronous = probing || (name && strcmp(name, "synchronous") == 0);
    delayed = name && strcmp(name, "delayed") == 0;
    expect(!name || synchronous || delayed, "LWGRP_TEST_LAYER is synchronous, delayed or probing");
    /* The tests need to see errors, but should run the path that programs with fatal ones run. */
    lwgrp_errors_are_fatal(!probing);
    tag_limit = (int)number_from_environment("LWGRP_TEST_TAG_UB", 0);
    seed = mix((uint64_t)number_from_environment("LWGRP_TEST_SEED", 1), job_rank);
}

bool mpi_buffers(void)
{
    return !synchronous;
}

static int chance(int limit)
{
    static _Thread_local int64_t draws;
    return (int)(mix(seed, draws++) % (uint64_t)limit);
}

/* Now and then, let the other ranks run well ahead. */
static void dawdle(void)
{
    if (delayed && chance(16) == 0)
        for (int turns = chance(16); turns > 0; turns--)
            sched_yield();
}

int MPI_Comm_get_attr(MPI_Comm comm, int key, void *value, int *found)
{
    const int error = PMPI_Comm_get_attr(comm, key, value, found);
    if (key == MPI_TAG_UB && tag_limit && *found)
        *(int **)value = &tag_limit;
    return error;
}

static int admit(int tag)
{
    dawdle();
    if (tag_limit && tag > tag_limit)
        return MPI_ERR_TAG;
    return burn(&post_fuse) ? MPI_ERR_INTERN : MPI_SUCCESS;
}

static int post_send(bool waits, const void *buf, int count, MPI_Datatype type, int to, int tag,
                     MPI_Comm comm, MPI_Request *request)
{
    int error = admit(tag);
    if (error == MPI_SUCCESS)
        error = (give_up ? PMPI_Ibsend
                 : waits ? PMPI_Issend
                         : PMPI_Isend)(buf, count, type, to, tag, comm, request);
    if (error == MPI_SUCCESS) {
        MPI_Count size = 0;
        PMPI_Type_size_x(type, &size);
        ledger.requests++;
        ledger.messages++;
        ledger.sent_bytes += count * size;
        ledger.destinations |= (uint64_t)1 << to % 64;
        ledger.rounds += atomic_exchange(&ledger.waited, false);
    }
    return error;
}

int MPI_Isend(const void *buf, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    return post_send(synchronous, buf, count, type, to, tag, comm, request);
}

int MPI_Issend(const void *buf, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    return post_send(true, buf, count, type, to, tag, comm, request);
}

int MPI_Iprobe(int from, int tag, MPI_Comm comm, int *found, MPI_Status *status)
{
    *found = false;
    const int error =
        delayed && chance(2) ? MPI_SUCCESS : PMPI_Iprobe(from, tag, comm, found, status);
    return !*found && give_up && give_up() ? MPI_ERR_INTERN : error;
}

int MPI_Probe(int from, int tag, MPI_Comm comm, MPI_Status *status)
{
    int error = give_up ? MPI_SUCCESS : PMPI_Probe(from, tag, comm, status);
    for (int found = !give_up; !found && error == MPI_SUCCESS;)
        error = MPI_Iprobe(from, tag, comm, &found, status);
    return error;
}

int MPI_Irecv(void *buf, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    int error = admit(tag);
    if (error == MPI_SUCCESS)
        error = PMPI_Irecv(buf, count, type, from, tag, comm, request);
    ledger.requests += error == MPI_SUCCESS;
    return error;
}

enum { MOST_MATCHED = 64 };
static MPI_Message matched[MOST_MATCHED];
static int matched_count;

static void list(MPI_Message message)
{
    expect(matched_count < MOST_MATCHED, "too many messages are matched");
    matched[matched_count++] = message;
}

int MPI_Improbe(int from, int tag, MPI_Comm comm, int *found, MPI_Message *message,
                MPI_Status *status)
{
    *found = false;
    const int error =
        delayed && chance(2) ? MPI_SUCCESS : PMPI_Improbe(from, tag, comm, found, message, status);
    if (*found && give_up)
        list(*message);
    return !*found && give_up && give_up() ? MPI_ERR_INTERN : error;
}

int MPI_Mprobe(int from, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status)
{
    int error = give_up ? MPI_SUCCESS : PMPI_Mprobe(from, tag, comm, message, status);
    for (int found = !give_up; !found && error == MPI_SUCCESS;)
        error = MPI_Improbe(from, tag, comm, &found, message, status);
    return error;
}

static MPI_Message *unlist(MPI_Message *message)
{
    for (int i = 0; i < matched_count; i++)
        if (matched[i] == *message)
            matched[i] = matched[--matched_count];
    return message;
}

void throw_out_matched(void *bin, int bytes)
{
    while (matched_count > 0)
        OK(PMPI_Mrecv(bin, bytes, MPI_PACKED, &matched[--matched_count], MPI_STATUS_IGNORE));
}

int MPI_Mrecv(void *buf, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status)
{
    return PMPI_Mrecv(buf, count, type, unlist(message), status);
}

int MPI_Imrecv(void *buf, int count, MPI_Datatype type, MPI_Message *message, MPI_Request *request)
{
    int error = admit(0);
    if (error == MPI_SUCCESS)
        error = PMPI_Imrecv(buf, count, type, unlist(message), request);
    ledger.requests += error == MPI_SUCCESS;
    return error;
}

int MPI_Pack(const void *in, int count, MPI_Datatype type, void *out, int bytes, int *position,
             MPI_Comm comm)
{
    const int error = PMPI_Pack(in, count, type, out, bytes, position, comm);
    if (packs_short && *position > 0)
        ((unsigned char *)out)[--*position] ^= 0xff;
    return error;
}

int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *out)
{
    const int error =
        give_up ? PMPI_Comm_dup(MPI_COMM_SELF, out) : PMPI_Comm_create_group(comm, group, tag, out);
    ledger.comms += error == MPI_SUCCESS && *out != MPI_COMM_NULL;
    return error;
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *out)
{
    const int error =
        give_up ? PMPI_Comm_dup(MPI_COMM_SELF, out) : PMPI_Comm_create(comm, group, out);
    ledger.comms += error == MPI_SUCCESS && *out != MPI_COMM_NULL;
    return error;
}

int MPI_Request_free(MPI_Request *request)
{
    ledger.requests--;
    return PMPI_Request_free(request);
}

static int count_active(int n, const MPI_Request requests[])
{
    int active = 0;
    for (int i = 0; i < n; i++)
        active += requests[i] != MPI_REQUEST_NULL;
    return active;
}

/* A request that fails is complete all the same. */
static int fail_all(int n, MPI_Request requests[])
{
    for (int i = 0; i < n; i++) {
        if (requests[i] != MPI_REQUEST_NULL) {
            PMPI_Cancel(&requests[i]);
            PMPI_Wait(&requests[i], MPI_STATUS_IGNORE);
            ledger.requests--;
        }
    }
    return MPI_ERR_INTERN;
}

/* When delayed, it looks at a random part of the array only. */
int MPI_Testsome(int n, MPI_Request requests[], int *done, int indices[], MPI_Status *statuses)
{
    const int active = count_active(n, requests);
    ledger.requests_tested += n;
    const bool partly = delayed && active > 0;
    const int first = partly ? chance(n) : 0;
    const int length = partly ? chance(n - first + 1) : n;
    const int error = PMPI_Testsome(length, requests + first, done, indices, statuses);
    if (active > 0 && *done == MPI_UNDEFINED)
        *done = 0;
    for (int i = 0; i < *done; i++)
        indices[i] += first;
    ledger.requests -= active - count_active(n, requests);
    return *done == 0 && give_up && give_up() ? fail_all(n, requests) : error;
}

int MPI_Waitsome(int n, MPI_Request requests[], int *done, int indices[], MPI_Status *statuses)
{
    int error = MPI_SUCCESS;
    dawdle();
    if (delayed || give_up) {
        for (*done = 0; *done == 0 && error == MPI_SUCCESS;)
            error = MPI_Testsome(n, requests, done, indices, statuses);
        return error;
    }
    const int active = count_active(n, requests);
    ledger.requests_tested += n;
    error = PMPI_Waitsome(n, requests, done, indices, statuses);
    ledger.requests -= active - count_active(n, requests);
    return error;
}

int MPI_Test(MPI_Request *request, int *done, MPI_Status *status)
{
    const int active = count_active(1, request);
    ledger.requests_tested++;
    *done = false;
    const int error =
        delayed && active && chance(2) ? MPI_SUCCESS : PMPI_Test(request, done, status);
    ledger.requests -= active - count_active(1, request);
    return !*done && give_up && give_up() ? fail_all(1, request) : error;
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    int error = MPI_SUCCESS;
    dawdle();
    if (give_up) {
        for (int done = false; !done && error == MPI_SUCCESS;)
            error = MPI_Test(request, &done, status);
        return error;
    }
    const int active = count_active(1, request);
    ledger.waited = true;
    error = PMPI_Wait(request, status);
    ledger.requests -= active - count_active(1, request);
    return error;
}

int MPI_Waitall(int n, MPI_Request requests[], MPI_Status *statuses)
{
    const int active = count_active(n, requests);
    const int error = PMPI_Waitall(n, requests, statuses);
    ledger.requests -= active - count_active(n, requests);
    return error;
}

int MPI_Send(const void *buf, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    MPI_Request request;
    const int error = MPI_Isend(buf, count, type, to, tag, comm, &request);
    return error ? error : MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int MPI_Recv(void *buf, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    MPI_Request request;
    const int error = MPI_Irecv(buf, count, type, from, tag, comm, &request);
    return error ? error : MPI_Wait(&request, status);
}

/* Another thread may come between the two halves, and this lets it. */
int MPI_Sendrecv(const void *send, int count, MPI_Datatype type, int to, int tag, void *recv,
                 int recv_count, MPI_Datatype recv_type, int from, int recv_tag, MPI_Comm comm,
                 MPI_Status *status)
{
    int level = MPI_THREAD_SINGLE;
    MPI_Request request;
    PMPI_Query_thread(&level);
    if (level < MPI_THREAD_MULTIPLE)
        return PMPI_Sendrecv(send, count, type, to, tag, recv, recv_count, recv_type, from,
                             recv_tag, comm, status);
    int error = PMPI_Irecv(recv, recv_count, recv_type, from, recv_tag, comm, &request);
    sched_yield();
    error = error ? error : PMPI_Send(send, count, type, to, tag, comm);
    return error ? error : PMPI_Wait(&request, status);
}
