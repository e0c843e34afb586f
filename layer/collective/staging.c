#include "collective/staging.h"

#include "real_mpi.h"

#include <stdlib.h>

typedef struct {
    blocks packed;
    MPI_Count *arrays; /* the counts, and then the displacements */
    char *copy;        /* NULL if the program's buffer serves */
} staged_side;

typedef struct staging {
    staged_side send, recv;
} staging;

/* A named type of this kind lies in memory as its packed bytes. */
static bool is_plain(MPI_Datatype type)
{
    MPI_Count size = 0;
    MPI_Aint lower = 0;
    MPI_Aint extent = 0;
    int combiner = MPI_UNDEFINED;
    real_Type_size_x(type, &size);
    real_Type_get_extent(type, &lower, &extent);
#if MPI_VERSION >= 4
    MPI_Count n[4];
    real_Type_get_envelope_c(type, &n[0], &n[1], &n[2], &n[3], &combiner);
#else
    int n[3];
    real_Type_get_envelope(type, &n[0], &n[1], &n[2], &combiner);
#endif
    return combiner == MPI_COMBINER_NAMED && extent == size;
}

static int lay_out(const blocks *side, int n, staged_side *out)
{
    out->arrays = calloc((size_t)n, sizeof(MPI_Count) + sizeof(MPI_Aint));
    if (!out->arrays)
        return refuse_for_memory();
    MPI_Count *counts = out->arrays;
    MPI_Aint *displs = (MPI_Aint *)(counts + n);
    const bool stays = side->type == MPI_DATATYPE_NULL || is_plain(side->type);
    MPI_Aint total = 0;
    int result = check_arrays(side, n);
    for (int i = 0; i < n && result == MPI_SUCCESS; i++) {
        typed_data block;
        result = find_block(side, i, &block);
        if (result == MPI_SUCCESS)
            result = measure_data(block, &counts[i]);
        displs[i] = stays ? (MPI_Aint)((uintptr_t)block.buf - (uintptr_t)side->buf) : total;
        total += (MPI_Aint)counts[i];
    }
    if (result == MPI_SUCCESS && !stays && !(out->copy = malloc((size_t)total + 1)))
        result = refuse_for_memory();
    out->packed = (blocks){stays ? side->buf : out->copy,
                           counts[0],
                           MPI_PACKED,
                           counts,
                           displs,
                           NULL,
                           side->shape,
                           true,
                           true};
    return result;
}

typedef enum { PACK, UNPACK } direction;

static int convert(const blocks *side, const staged_side *staged, int n, direction way)
{
    int result = MPI_SUCCESS;
    for (int i = 0; staged->copy && i < n && result == MPI_SUCCESS; i++) {
        typed_data block;
        typed_data bytes;
        find_block(side, i, &block);
        find_block(&staged->packed, i, &bytes);
        if (bytes.count > 0)
            result = way == PACK ? copy_data(bytes, block) : copy_data(block, bytes);
    }
    return result;
}

int begin_staging(const collective *call, collective_run *run, collective *packed)
{
    const int n = size_of(run->comm);
    staging *s = run->staging = calloc(1, sizeof *s);
    int result = s ? lay_out(&call->send, n, &s->send) : refuse_for_memory();
    if (result == MPI_SUCCESS)
        result = lay_out(&call->recv, n, &s->recv);
    if (result != MPI_SUCCESS)
        return result;
    *packed = (collective){.send = s->send.packed, .recv = s->recv.packed};
    if (call->recv.shape == EQUAL_BLOCKS && packed->send.count != packed->recv.count)
        return REFUSE(packed->send.count > packed->recv.count ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
                      "a block that is sent has %lld bytes, but one that is received has %lld",
                      (long long)packed->send.count, (long long)packed->recv.count);
    /* A receive count may be larger than what comes, and the rest must then keep its values. */
    if (call->recv.shape != EQUAL_BLOCKS)
        result = convert(&call->recv, &s->recv, n, PACK);
    return result == MPI_SUCCESS ? convert(&call->send, &s->send, n, PACK) : result;
}

int end_staging(const collective *call, collective_run *run, int result)
{
    staging *s = run->staging;
    if (result == MPI_SUCCESS)
        result = convert(&call->recv, &s->recv, size_of(run->comm), UNPACK);
    free(s->send.arrays);
    free(s->send.copy);
    free(s->recv.arrays);
    free(s->recv.copy);
    free(s);
    run->staging = NULL;
    return result;
}
