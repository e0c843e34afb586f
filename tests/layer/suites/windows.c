/* Several windows on one communicator. Each must work as if that were MPI's own, and still alive.
 */
#include "suite.h"

/* MPICH 4.0 misplaces the memory of a window whose size is not a multiple of 16 bytes. */
enum { BYTES = 64 };

typedef struct {
    MPI_Win handle;
    int *memory, own[BYTES / sizeof(int)];
    int target, members;
} Window;

typedef void Epoch(const Window *window, int value);

/* MPICH reaches the program's own memory by messages, which name the window. Open MPI's component
 * for one node takes only memory that it has allocated. */
static void open_window(Window *w, MPI_Comm comm)
{
    w->own[0] = 0;
    w->memory = w->own;
    w->members = size_of(comm);
    w->target = (rank_in(comm) + 1) % w->members;
    if (OPEN_MPI_RELEASE)
        MPI_Win_allocate(BYTES, sizeof(int), MPI_INFO_NULL, comm, &w->memory, &w->handle);
    else
        MPI_Win_create(w->own, BYTES, sizeof(int), MPI_INFO_NULL, comm, &w->handle);
    *w->memory = 0;
    MPI_Win_fence(MPI_MODE_NOSUCCEED, w->handle);
}

static void add_between_fences(const Window *w, int value)
{
    MPI_Win_fence(0, w->handle);
    MPI_Accumulate(&value, 1, MPI_INT, w->target, 0, 1, MPI_INT, MPI_SUM, w->handle);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, w->handle);
}

static void add_under_a_lock(const Window *w, int value)
{
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, w->target, 0, w->handle);
    MPI_Accumulate(&value, 1, MPI_INT, w->target, 0, 1, MPI_INT, MPI_SUM, w->handle);
    MPI_Win_unlock(w->target, w->handle);
}

static void expect_and_close(Window *w, int want)
{
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, w->handle);
    expect_eq(*w->memory, want);
    MPI_Win_free(&w->handle);
}

static void expect_apart(int n, Window windows[], Epoch *add)
{
    for (int i = 0; i < n; i++)
        add(&windows[i], i + 1);
    for (int i = 0; i < n; i++)
        expect_and_close(&windows[i], i + 1);
}

static void open_and_expect_apart(int n, Epoch *add, MPI_Comm comm)
{
    static Window windows[40];
    for (int i = 0; i < n; i++)
        open_window(&windows[i], comm);
    expect_apart(n, windows, add);
}

static void two_windows_keep_their_data_apart(MPI_Comm comm)
{
    open_and_expect_apart(2, add_between_fences, comm);
}

static void two_windows_keep_their_locks_apart(MPI_Comm comm)
{
    open_and_expect_apart(2, add_under_a_lock, comm);
}

static void many_windows_keep_their_data_apart(MPI_Comm comm)
{
    open_and_expect_apart(40, add_under_a_lock, comm);
}

static void a_new_window_stays_apart_from_one_that_outlived_another(MPI_Comm comm)
{
    Window windows[2];
    open_window(&windows[0], comm);
    open_window(&windows[1], comm);
    expect_and_close(&windows[0], 0);
    open_window(&windows[0], comm);
    expect_apart(2, windows, add_between_fences);
}

/* MPICH itself confuses windows whose parents had the same context, so it must have no chance to
 * use a context again: all the communicators are made first. */
static void windows_outlive_their_communicators(MPI_Comm parent)
{
    MPI_Comm comms[] = {dup_of(parent), dup_of(parent)};
    Window windows[4];
    for (int i = 0; i < LENGTH(windows); i++)
        open_window(&windows[i], comms[i / 2]);
    MPI_Comm_free(&comms[0]);
    MPI_Comm_free(&comms[1]);
    expect_apart(LENGTH(windows), windows, add_under_a_lock);
}

/* MPICH has 2,046 contexts, so a window must not cost two of them. */
static void a_merged_communicator_has_as_many_windows_as_mpi_allows(MPI_Comm comm)
{
    static Window windows[1500];
    MPI_Comm merged = merger_of(comm);
    for (int i = 0; i < LENGTH(windows); i++)
        open_window(&windows[i], merged);
    expect_apart(LENGTH(windows), windows, add_under_a_lock);
    MPI_Comm_free(&merged);
}

SUITE(MPI_THREAD_SINGLE, TEST(two_windows_keep_their_data_apart),
      TEST(two_windows_keep_their_locks_apart), TEST(many_windows_keep_their_data_apart),
      TEST(a_new_window_stays_apart_from_one_that_outlived_another),
      TEST(windows_outlive_their_communicators),
      SLOW_TEST(a_merged_communicator_has_as_many_windows_as_mpi_allows))
