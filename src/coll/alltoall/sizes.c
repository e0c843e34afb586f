#include "coll/alltoall/sizes.h"

#include "check/agree.h"
#include "coll/alltoall/alltoall.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    lw_phase phase;
    lw_block_sizes sends, expects;
    lw_layout sizes;
    char complaint[160];
} comparison;

static uint64_t size_for(lw_task *task, const lw_block_sizes *sizes, int rank)
{
    if (!sizes->layout)
        return rank == sizes->only ? sizes->bytes : 0;
    const lw_data block = lw_block_of(&task->error, sizes->layout, rank);
    return lw_bytes(&block);
}

static lw_next step(lw_task *task, void *state, int turn)
{
    comparison *s = state;
    const lw_view *view = task->view;
    uint64_t *sizes = s->sizes.buf;
    if (turn == 0) {
        for (int rank = 0; rank < view->size; rank++)
            sizes[rank] = size_for(task, &s->sends, rank);
        return lw_run(s, lw_alltoall_brucks(task, &s->sizes, &s->sizes, LW_RADIX_4), LW_MORE);
    }
    for (int rank = 0; rank < view->size && !*s->complaint; rank++) {
        const uint64_t expected = size_for(task, &s->expects, rank);
        if (sizes[rank] != expected)
            snprintf(s->complaint, sizeof s->complaint,
                     "members disagree on the size: rank %d sends %" PRIu64
                     " bytes, but rank %d expects %" PRIu64 " bytes from it",
                     rank, sizes[rank], view->rank, expected);
    }
    return lw_run(s, lw_agree(task, &(lw_call_signature){.call = ""}, s->complaint), LW_DONE);
}

lw_phase *lw_compare_sizes(lw_task *task, lw_block_sizes sends, lw_block_sizes expects)
{
    const lw_layout sizes = lw_packed_layout(
        lw_alloc(task, (size_t)task->view->size * sizeof(uint64_t)), sizeof(uint64_t));
    return LW_PHASE(task, comparison, step, .sends = sends, .expects = expects, .sizes = sizes);
}
