#include "coll/allgather/directory.h"

#include "coll/allgather/allgather.h"

void lw_use_directory(lw_task *task, const lw_peer members[])
{
    const lw_directory added = {task->scratch.directories, task->view, members};
    task->scratch.directories = lw_keep(task, &added, sizeof added);
}

static lw_next step(lw_task *task, void *state, int turn)
{
    (void)turn;
    if (lw_directory_of(task->view, task->scratch.directories))
        return LW_DONE;
    const lw_blocks blocks = lw_equal_blocks(task->view->size, sizeof(lw_peer));
    lw_peer *members = lw_alloc(task, blocks.total);
    lw_use_directory(task, members);
    return lw_run(state, lw_allgather_brucks(task, &blocks, &task->view->self, members, LW_RADIX_4),
                  LW_DONE);
}

lw_phase *lw_gather_directory(lw_task *task, lw_phase *then)
{
    return lw_sequence(task, lw_stateless_phase(task, step), then);
}
