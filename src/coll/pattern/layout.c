#include "coll/pattern/layout.h"

lw_blocks lw_varied_blocks_of(lw_task *task, const lw_layout *layout)
{
    const int size = task->view->size;
    size_t *starts = lw_alloc(task, ((size_t)size + 1) * sizeof *starts);
    if (!starts)
        return lw_equal_blocks(size, 0);
    starts[0] = 0;
    for (int rank = 0; rank < size; rank++)
        starts[rank + 1] = starts[rank] + (size_t)lw_block_count(layout, rank) * layout->type.size;
    return (lw_blocks){.count = size, .total = starts[size], .starts = starts};
}

bool lw_is_empty(const lw_call *call, const lw_layout *layout)
{
    if (layout->varied && !layout->arrays.counts && !layout->arrays.wide_counts)
        return false;
    for (int rank = 0; rank < call->task.whole.size; rank++)
        if (lw_block_count(layout, rank) != 0)
            return false;
    return true;
}

/* What the checks of a layout's blocks add up. */
typedef struct {
    uint64_t bytes, digest;
} sizes;

static inline bool add_block(lw_call *call, const lw_names *names, int rank, MPI_Count count,
                             const lw_type *type, sizes *sum)
{
    const size_t bytes = (size_t)count * type->size;
    if (!lw_count_fits(count, 1, type) || bytes > PTRDIFF_MAX - sum->bytes)
        return lw_refuse_count(call, names->counts, rank, count);
    sum->bytes += bytes;
    sum->digest = (sum->digest ^ bytes) * 0x9e3779b97f4a7c15U + 1;
    return true;
}

static bool check_blocks(lw_call *call, const lw_layout *layout, const lw_names *names, sizes *sum)
{
    MPI_Aint lowest = PTRDIFF_MAX / 2;
    for (int rank = 0; rank < call->task.whole.size; rank++) {
        const MPI_Count count = lw_block_count(layout, rank);
        const MPI_Aint place = lw_block_displacement(layout, rank);
        MPI_Aint offset = 0;
        if (!add_block(call, names, rank, count, &layout->type, sum))
            return false;
        if (count > 0 && __builtin_mul_overflow(place, layout->type.extent, &offset))
            return LW_REFUSE(call, MPI_ERR_ARG,
                             "%s[%d] is %lld, which is more bytes than an address can span",
                             names->displs, rank, (long long)place);
        if (count > 0 && offset < lowest)
            lowest = offset;
    }
    /* From MPI_BOTTOM, the displacements may be the addresses. */
    return lw_check_bytes(call, names->buf, layout->buf, sum->bytes, layout->type.true_lb + lowest);
}

/* Whether all blocks are of everyday sizes, so that nothing can overflow and none needs a check of
 * its own. If so, this gives their total size. */
static inline bool are_plain(const lw_layout *layout, int size, uint64_t *bytes)
{
    const lw_arrays *arrays = &layout->arrays;
    const MPI_Aint extent = layout->type.extent;
    if (!arrays->counts || !layout->buf || layout->buf == MPI_IN_PLACE || extent < 0 ||
        extent > INT_MAX || layout->type.size > INT_MAX)
        return false;
    uint64_t elements = 0;
    for (int rank = 0; rank < size && elements <= INT_MAX; rank++)
        elements += (unsigned)arrays->counts[rank];
    *bytes = elements * layout->type.size;
    return elements <= INT_MAX;
}

static bool check_typed_blocks(lw_call *call, const lw_layout *layout, const lw_names *names,
                               sizes *sum)
{
    for (int rank = 0; rank < call->task.whole.size; rank++) {
        const MPI_Count count = lw_block_count(layout, rank);
        lw_type type;
        if (count < 0)
            return lw_refuse_count(call, names->counts, rank, count);
        if (count == 0)
            continue;
        if (layout->types[rank] == MPI_DATATYPE_NULL)
            return LW_REFUSE(call, MPI_ERR_TYPE, "%s[%d] is MPI_DATATYPE_NULL", names->types, rank);

        if (!lw_describe_given(&call->task.error, layout->types[rank], &type) ||
            !add_block(call, names, rank, count, &type, sum) ||
            !lw_check_bytes(call, names->buf, layout->buf, (size_t)count * type.size,
                            type.true_lb + lw_block_displacement(layout, rank)))
            return false;
    }
    return lw_check_bytes(call, names->buf, layout->buf, 0, 0);
}

static bool hold_types(lw_call *call, lw_layout *layout)
{
    const int size = call->task.whole.size;
    MPI_Datatype *held = lw_room_for_types(&call->task, size);
    for (int rank = 0; rank < size && lw_ok(call); rank++) {
        held[rank] = lw_block_count(layout, rank) > 0 ? layout->types[rank] : MPI_DATATYPE_NULL;
        lw_hold_type(&call->task.error, &held[rank]);
    }
    layout->types = held;
    return lw_ok(call);
}

static const void *either(const void *narrow, const void *wide)
{
    return narrow ? narrow : wide;
}

__attribute__((noinline)) static bool check_each_block(lw_call *call, lw_layout *layout,
                                                       const lw_names *names,
                                                       lw_call_signature *signature)
{
    const lw_arrays *arrays = &layout->arrays;
    sizes sum = {0};
    if (!lw_given(call, names->counts, either(arrays->counts, arrays->wide_counts)) ||
        (names->displs &&
         !lw_given(call, names->displs, either(arrays->displs, arrays->wide_displs))) ||
        (names->types && !lw_given(call, names->types, layout->types)))
        return false;
    if (!(layout->types ? check_typed_blocks(call, layout, names, &sum)
                        : check_blocks(call, layout, names, &sum)))
        return false;
    if (signature) {
        signature->bytes = sum.bytes;
        signature->digest = sum.digest;
    }
    return lw_ok(call) && (!layout->types || !call->request || hold_types(call, layout));
}

bool lw_check_varied(lw_call *call, lw_layout *layout, const lw_names *names,
                     lw_call_signature *signature)
{
    uint64_t bytes = 0;
    if (lw_checking || names->types || (names->displs && !layout->arrays.displs) ||
        !are_plain(layout, call->task.whole.size, &bytes))
        return check_each_block(call, layout, names, signature);
    if (signature)
        signature->bytes = bytes;
    return true;
}
