#include "ledger.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

struct ledger ledger;

bool burn(atomic_long *fuse)
{
    return *fuse > 0 && --*fuse == 0;
}

long messages_of_all(void)
{
    long messages = ledger.messages;
    OK(MPI_Allreduce(MPI_IN_PLACE, &messages, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD));
    return messages;
}

void expect_nothing_left(void)
{
    if (ledger.names_places && ledger.blocks < 0)
        ledger.blocks = 0;
    expect_eq(ledger.blocks, 0);
    expect_eq(ledger.comms, 0);
    expect_eq(ledger.groups, 0);
    expect_eq(ledger.types, 0);
    expect_eq(ledger.requests, 0);
}

void *counted_malloc(size_t size);
void *counted_calloc(size_t count, size_t size);
void *counted_realloc(void *old, size_t size);
void counted_free(void *block);
int counted_pthread_mutex_lock(pthread_mutex_t *mutex);

int counted_pthread_mutex_lock(pthread_mutex_t *mutex)
{
    ledger.locks++;
    return pthread_mutex_lock(mutex);
}

static void *enter(void *block)
{
    if (!block)
        return NULL;
    ledger.allocations++;
    ledger.blocks++;
    ledger.bytes += (long)malloc_usable_size(block);
    if (ledger.bytes > ledger.peak_bytes)
        ledger.peak_bytes = ledger.bytes;
    return block;
}

void *counted_malloc(size_t size)
{
    return burn(&ledger.allocation_fuse) ? NULL : enter(malloc(size));
}

void *counted_calloc(size_t count, size_t size)
{
    return burn(&ledger.allocation_fuse) ? NULL : enter(calloc(count, size));
}

/* Always moves the block, which exposes a pointer that is kept into it. */
void *counted_realloc(void *old, size_t size)
{
    void *block = counted_malloc(size);
    if (block && old) {
        const size_t had = malloc_usable_size(old);
        memcpy(block, old, had < size ? had : size);
        counted_free(old);
    }
    return block;
}

void counted_free(void *block)
{
    if (!block)
        return;
    ledger.blocks--;
    ledger.bytes -= (long)malloc_usable_size(block);
    free(block);
}

/* Define MPI_name, which moves a counter by @p change when it succeeds. */
#define COUNTED(counter, change, name, parameters, arguments) \
    int MPI_##name parameters                                 \
    {                                                         \
        const int error = PMPI_##name arguments;              \
        if (error == MPI_SUCCESS)                             \
            ledger.counter += (change);                       \
        return error;                                         \
    }

typedef MPI_Datatype Type;

/* clang-format off */
COUNTED(comms, 1, Comm_dup, (MPI_Comm in, MPI_Comm *out), (in, out))
COUNTED(comms, *out != MPI_COMM_NULL, Comm_split,
        (MPI_Comm in, int color, int key, MPI_Comm *out), (in, color, key, out))
COUNTED(comms, 1, Intercomm_create,
        (MPI_Comm in, int leader, MPI_Comm peers, int other, int tag, MPI_Comm *out),
        (in, leader, peers, other, tag, out))
COUNTED(comms, -1, Comm_free, (MPI_Comm *comm), (comm))

COUNTED(groups, 1, Comm_group, (MPI_Comm in, MPI_Group *out), (in, out))
COUNTED(groups, 1, Group_incl,
        (MPI_Group in, int n, const int ranks[], MPI_Group *out), (in, n, ranks, out))
COUNTED(groups, -1, Group_free, (MPI_Group *group), (group))

COUNTED(types, 1, Type_dup, (Type in, Type *out), (in, out))
COUNTED(types, 1, Type_contiguous, (int n, Type in, Type *out), (n, in, out))
COUNTED(types, 1, Type_vector,
        (int n, int length, int stride, Type in, Type *out), (n, length, stride, in, out))
COUNTED(types, 1, Type_create_hvector,
        (int n, int length, MPI_Aint stride, Type in, Type *out), (n, length, stride, in, out))
COUNTED(types, 1, Type_create_indexed_block,
        (int n, int length, const int at[], Type in, Type *out), (n, length, at, in, out))
COUNTED(types, 1, Type_create_hindexed,
        (int n, const int lengths[], const MPI_Aint at[], Type in, Type *out),
        (n, lengths, at, in, out))
COUNTED(types, 1, Type_create_struct,
        (int n, const int lengths[], const MPI_Aint at[], const Type in[], Type *out),
        (n, lengths, at, in, out))
COUNTED(types, 1, Type_create_subarray,
        (int n, const int sizes[], const int parts[], const int starts[], int order, Type in, Type *out),
        (n, sizes, parts, starts, order, in, out))
COUNTED(types, 1, Type_create_resized,
        (Type in, MPI_Aint lb, MPI_Aint extent, Type *out), (in, lb, extent, out))
COUNTED(types, -1, Type_free, (Type *type), (type))
/* clang-format on */

_Thread_local MPI_Comm latest_idup;

int MPI_Comm_idup(MPI_Comm in, MPI_Comm *out, MPI_Request *request)
{
    const int error = PMPI_Comm_idup(in, out, request);
    latest_idup = *out;
    ledger.comms += error == MPI_SUCCESS;
    ledger.requests += error == MPI_SUCCESS;
    return error;
}

/* The derived types among a type's contents are new handles. */
int MPI_Type_get_contents(Type type, int max_ints, int max_addresses, int max_types, int ints[],
                          MPI_Aint addresses[], Type types[])
{
    int unused = 0;
    int parts = 0;
    int combiner = 0;
    PMPI_Type_get_envelope(type, &unused, &unused, &parts, &combiner);
    const int error =
        PMPI_Type_get_contents(type, max_ints, max_addresses, max_types, ints, addresses, types);
    for (int i = 0; error == MPI_SUCCESS && i < parts; i++) {
        PMPI_Type_get_envelope(types[i], &unused, &unused, &unused, &combiner);
        ledger.types += combiner != MPI_COMBINER_NAMED;
    }
    return error;
}
