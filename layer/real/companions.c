#include "real/companions.h"

#include "comm/members.h"
#include "real/meeting.h"
#include "real_mpi.h"
#include "request/progress.h"

#include <stdlib.h>

static map of_windows, of_files, stand_ins;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* A split copies none of the program's attributes, as lwgrp's own duplicate would. */
static int make_from_real(MPI_Comm comm, lwgrp_comm *companion)
{
    MPI_Comm bare = MPI_COMM_NULL;
    meet_on(comm);
    int result = from_mpi(real_Comm_split(comm, 0, 0, &bare));
    if (result != MPI_SUCCESS)
        return result;
    real_Comm_set_errhandler(bare, MPI_ERRORS_RETURN);
    result = lwgrp_comm_create(bare, companion);
    real_Comm_free(&bare);
    return result;
}

/* MPI itself refuses to make a window or a file on an intercommunicator. */
static bool can_have_companion(MPI_Comm comm)
{
    int is_inter = 1;
    if (can_meet_on(comm))
        real_Comm_test_inter(comm, &is_inter);
    return !is_inter;
}

int make_companion(MPI_Comm comm, lwgrp_comm **companion)
{
    *companion = NULL;
    if (!is_served(comm) && !can_have_companion(comm))
        return MPI_SUCCESS;
    lwgrp_comm *made = malloc(sizeof *made);
    if (!made)
        return refuse_for_memory();
    const int result = is_served(comm) ? lwgrp_comm_dup(&find_communicator(comm)->group, made)
                                       : make_from_real(comm, made);
    if (result == MPI_SUCCESS)
        *companion = made;
    else
        free(made);
    return result;
}

void free_companion(lwgrp_comm *companion)
{
    lwgrp_comm_free(companion);
    free(companion);
}

static bool put(map *owners, uintptr_t handle, lwgrp_comm *companion)
{
    lock(&mutex);
    const bool is_put = map_set(owners, handle, (uintptr_t)companion);
    unlock(&mutex);
    return is_put;
}

static int give(map *owners, uintptr_t handle, lwgrp_comm *companion)
{
    if (put(owners, handle, companion))
        return MPI_SUCCESS;
    free_companion(companion);
    return refuse_for_memory();
}

int give_to_window(lwgrp_comm *companion, MPI_Win window)
{
    return give(&of_windows, (uintptr_t)window, companion);
}

int keep_for_window(MPI_Comm stand_in, MPI_Win window)
{
    lock(&mutex);
    const bool is_kept = map_set(&stand_ins, (uintptr_t)window, (uintptr_t)stand_in);
    unlock(&mutex);
    return is_kept ? MPI_SUCCESS : refuse_for_memory();
}

int give_to_file(lwgrp_comm *companion, MPI_File file)
{
    return give(&of_files, (uintptr_t)file, companion);
}

static lwgrp_comm *find(const map *owners, uintptr_t handle)
{
    lock(&mutex);
    lwgrp_comm *companion = (lwgrp_comm *)map_get(owners, handle);
    unlock(&mutex);
    return companion;
}

static lwgrp_comm *meet(const map *owners, uintptr_t handle)
{
    lwgrp_comm *companion = find(owners, handle);
    if (companion)
        lwgrp_comm_barrier(companion);
    return companion;
}

void meet_at_window(MPI_Win window)
{
    meet(&of_windows, (uintptr_t)window);
}

void meet_at_file(MPI_File file)
{
    meet(&of_files, (uintptr_t)file);
}

/* The entry goes first, because MPI may give the handle to another thread as soon as it is free. */
static lwgrp_comm *begin_free(map *owners, uintptr_t handle)
{
    lwgrp_comm *companion = meet(owners, handle);
    put(owners, handle, NULL);
    depth_in_mpi++;
    return companion;
}

static int end_free(map *owners, uintptr_t handle, lwgrp_comm *companion, bool is_gone, int result)
{
    if (is_gone)
        free_companion(companion);
    else
        give(owners, handle, companion);
    return leave_mpi(result);
}

int polled_win_free(MPI_Win *window)
{
    const uintptr_t handle = (uintptr_t)*window;
    lwgrp_comm *companion = begin_free(&of_windows, handle);
    lock(&mutex);
    MPI_Comm stand_in = (MPI_Comm)map_get(&stand_ins, handle);
    map_set(&stand_ins, handle, 0);
    unlock(&mutex);
    const int result = real_Win_free(window);
    if (stand_in && result == MPI_SUCCESS)
        real_Comm_free(&stand_in);
    return end_free(&of_windows, handle, companion, *window == MPI_WIN_NULL, result);
}

int polled_file_close(MPI_File *file)
{
    const uintptr_t handle = (uintptr_t)*file;
    lwgrp_comm *companion = begin_free(&of_files, handle);
    const int result = real_File_close(file);
    return end_free(&of_files, handle, companion, *file == MPI_FILE_NULL, result);
}

typedef enum { TELL, HEAR } signal_direction;

/* An origin may block in MPI until its targets have posted. So each target also says so on the
 * companion, and the origin waits for that first. MPI allows MPI_Win_start to wait. */
static void signal_post(MPI_Win window, MPI_Group partners, signal_direction way)
{
    const lwgrp_comm *companion = find(&of_windows, (uintptr_t)window);
    MPI_Group all = MPI_GROUP_NULL;
    int *ranks = NULL;
    int count = 0;
    if (!companion || partners == MPI_GROUP_NULL)
        return;
    real_Group_size(partners, &count);
    real_Win_get_group(window, &all);
    if (translate_members(partners, count, all, &ranks) != MPI_SUCCESS)
        count = 0;
    for (int i = 0; i < count; i++) {
        if (ranks[i] != MPI_UNDEFINED && way == TELL)
            lwgrp_comm_send(NULL, 0, MPI_BYTE, ranks[i], 0, companion);
        else if (ranks[i] != MPI_UNDEFINED)
            lwgrp_comm_recv(NULL, 0, MPI_BYTE, ranks[i], 0, companion, MPI_STATUS_IGNORE);
    }
    free(ranks);
    real_Group_free(&all);
}

/* With MPI_MODE_NOCHECK, which both sides then pass, the program has made sure of the post itself.
 */
int polled_win_post(MPI_Group origins, int assertions, MPI_Win window)
{
    const int result = real_Win_post(origins, assertions, window);
    if (result == MPI_SUCCESS && !(assertions & MPI_MODE_NOCHECK))
        signal_post(window, origins, TELL);
    return result;
}

int polled_win_start(MPI_Group targets, int assertions, MPI_Win window)
{
    if (!(assertions & MPI_MODE_NOCHECK))
        signal_post(window, targets, HEAR);
    return real_Win_start(targets, assertions, window);
}

int polled_win_wait(MPI_Win window)
{
    for (unsigned turns = 0; must_poll(); pause_polling(&turns)) {
        int done = 0;
        const int result = real_Win_test(window, &done);
        if (done || result != MPI_SUCCESS)
            return result;
    }
    return real_Win_wait(window);
}

static void free_all(map *owners)
{
    for (size_t i = 0; i < owners->capacity; i++)
        free_companion((lwgrp_comm *)owners->entries[i].value);
    free(owners->entries);
    *owners = (map){0};
}

void free_all_companions(void)
{
    free_all(&of_windows);
    free_all(&of_files);
}
