/* Long calls send straight to many members of a subgroup or of a node. So the first of them gathers
 * a directory, and the group keeps it. The bounds keep the group's memory in O(log P).
 */
#include "coll/allgather/directory.h"

#include "coll/allgather/allgather.h"

enum { MOST_KEPT_MEMBERS = 64, MOST_KEPT_ON_A_NODE = 256 };

/* The members of a range or list could not know what the others have kept. */
static bool may_keep(const lw_task *task)
{
    const lw_view *view = task->view;
    return task->group && !lw_is_made_locally(task->group) &&
           (view->subgroup != LW_NO_SUBGROUP || (view == &task->whole && view->shares_memory)) &&
           view->size <= (view->shares_memory ? MOST_KEPT_ON_A_NODE : MOST_KEPT_MEMBERS);
}

static const lw_peer *kept_members(const lw_task *task)
{
    const lw_kept_list *list = may_keep(task) ? task->group->kept : NULL;
    while (list && list->of != task->view->subgroup)
        list = list->next;
    return list ? list->members : NULL;
}

static void keep_members(lw_task *task, const lw_peer members[], size_t bytes)
{
    lw_kept_list *list = lw_malloc(&task->error, sizeof *list + bytes);
    if (!list)
        return;
    list->next = task->group->kept;
    list->of = task->view->subgroup;
    memcpy(list->members, members, bytes);
    task->group->kept = list;
}

void lw_use_directory(lw_task *task, const lw_peer members[])
{
    const lw_directory added = {task->scratch.directories, task->view, members};
    task->scratch.directories = lw_keep(task, &added, sizeof added);
}

typedef struct {
    lw_phase phase;
    bool keeps;
} gathering;

static lw_next step(lw_task *task, void *state, int turn)
{
    const lw_blocks blocks = lw_equal_blocks(task->view->size, sizeof(lw_peer));
    const lw_directory *directory = lw_directory_of(task->view, task->scratch.directories);
    if (turn > 0)
        keep_members(task, directory->members, blocks.total);
    if (directory)
        return LW_DONE;
    const lw_peer *kept = kept_members(task);
    if (kept) {
        lw_use_directory(task, kept);
        return LW_DONE;
    }
    lw_peer *members = lw_alloc(task, blocks.total);
    lw_use_directory(task, members);
    return lw_run(state, lw_allgather_brucks(task, &blocks, &task->view->self, members, LW_RADIX_4),
                  ((gathering *)state)->keeps && may_keep(task) ? LW_MORE : LW_DONE);
}

lw_phase *lw_gather_directory(lw_task *task, bool keeps, lw_phase *then)
{
    return lw_sequence(task, LW_PHASE(task, gathering, step, .keeps = keeps), then);
}
