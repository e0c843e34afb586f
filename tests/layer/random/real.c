/* The calls that need one of MPI's own communicators: windows, files and intercommunicators. */
#include <unistd.h>

#include "player.h"

/* Open MPI cannot make windows, files or intercommunicators in several threads at once, and MPICH
 * cannot merge intercommunicators. */
static bool has_threads(void)
{
    int level = MPI_THREAD_SINGLE;
    MPI_Query_thread(&level);
    return level == MPI_THREAD_MULTIPLE;
}

static void window(Player *p)
{
    if (has_threads())
        return;
    int *memory = NULL;
    MPI_Win win;
    /* MPICH 4.0 misplaces the windows of a node unless their sizes are multiples of 16. */
    MPI_Win_allocate(16, sizeof *memory, MPI_INFO_NULL, p->comm, &memory, &win);
    const int value = pick_for(p, 0, p->rank, 1000);
    MPI_Win_fence(0, win);
    MPI_Put(&value, 1, MPI_INT, (p->rank + 1) % p->size, 0, 1, MPI_INT, win);
    interlude(p);
    MPI_Win_fence(0, win);
    note(p, "the window holds %d", *memory);
    MPI_Win_free(&win);
}

static void file(Player *p)
{
    if (has_threads())
        return;
    int owner = getpid(), value = pick_for(p, 0, p->rank, 1000);
    char path[32];
    MPI_Bcast(&owner, 1, MPI_INT, 0, p->comm);
    snprintf(path, sizeof path, "file-of-%d", owner);
    MPI_File handle;
    expect_eq(MPI_File_open(p->comm, path, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &handle),
              MPI_SUCCESS);
    MPI_File_set_view(handle, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_write_at_all(handle, p->rank, &value, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_sync(handle);
    MPI_Barrier(p->comm);
    MPI_File_sync(handle);
    MPI_File_read_at_all(handle, (p->rank + 1) % p->size, &value, 1, MPI_INT, MPI_STATUS_IGNORE);
    note(p, "the file holds %d", value);
    MPI_File_close(&handle);
}

static void intercommunicator(Player *p)
{
    if (has_threads() || p->size < 2)
        return;
    const int side = p->rank % 2;
    MPI_Comm half, inter, merged;
    MPI_Comm_split(p->comm, side, 0, &half);
    MPI_Intercomm_create(half, 0, p->comm, 1 - side, pick(p, 100), &inter);
    int others = -1, sum = -1;
    MPI_Comm_remote_size(inter, &others);
    MPI_Allreduce(&p->rank, &sum, 1, MPI_INT, MPI_SUM, inter);
    MPI_Intercomm_merge(inter, side, &merged);
    note(p, "%d others add up to %d; merged, the rank is %d", others, sum, rank_in(merged));
    expect_working(merged);
    MPI_Comm_free(&merged);
    MPI_Comm_free(&inter);
    visit(p, half, side);
}

const Step real_steps[] = {STEP(window), STEP(file), STEP(intercommunicator), {0}};
