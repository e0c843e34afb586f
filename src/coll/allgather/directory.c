#include "coll/allgather/directory.h"

#include "coll/allgather/allgather.h"

static lw_next step(lw_task *task, void *state, int turn)
{
    (void)turn;
    if (lw_directory_of(task))
        return LW_DONE;
    const lw_blocks blocks = lw_equal_blocks(task->view->size, sizeof(lw_peer));
    lw_directory *directory = lw_alloc(task, sizeof *directory + blocks.total);
    if (!directory)
        return LW_DONE;
    *directory = (lw_directory){task->scratch.directories, task->view};
    task->scratch.directories = directory;
    return lw_run(
        state,
        lw_allgather_brucks(task, &blocks, &task->view->self, directory->members, LW_RADIX_4),
        LW_DONE);
}

lw_phase *lw_gather_directory(lw_task *task, lw_phase *then)
{
    return lw_sequence(task, lw_stateless_phase(task, step), then);
}
