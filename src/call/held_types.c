#include "call/held_types.h"

#include "base/pool.h"

typedef struct lw_held_types {
    struct lw_held_types *next;
    int count;
    MPI_Datatype types[];
} held_types;

static size_t size_for(int count)
{
    return sizeof(held_types) + (size_t)count * sizeof(MPI_Datatype);
}

MPI_Datatype *lw_room_for_types(lw_task *task, int count)
{
    held_types *held = lw_pool_take(&task->error, size_for(count));
    if (!held)
        return NULL;
    held->next = task->held;
    held->count = count;
    for (int i = 0; i < count; i++)
        held->types[i] = MPI_DATATYPE_NULL;
    task->held = held;
    return held->types;
}

void lw_release_types(lw_task *task)
{
    while (task->held) {
        held_types *held = task->held;
        for (int i = 0; i < held->count; i++)
            lw_release_type(held->types[i]);
        task->held = held->next;
        lw_pool_give(held, size_for(held->count));
    }
}
