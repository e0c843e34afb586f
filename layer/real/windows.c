#include "real/windows.h"

#include "real/meeting.h"
#include "real_mpi.h"
#include "request/progress.h"

#include <limits.h>
#include <stdlib.h>

/* Most windows of real communicators have none. */
typedef struct {
    stand_in *held; /* or NULL */
    int tag;        /* of its signals, or NO_SIGNALS */
} window_record;

enum { NO_SIGNALS = -1 };

static lw_map *records;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static bool put(uintptr_t handle, window_record *record)
{
    lock(&mutex);
    const bool is_put = lw_map_set(&records, handle, (uintptr_t)record);
    unlock(&mutex);
    return is_put;
}

static window_record *find(MPI_Win window)
{
    lock(&mutex);
    window_record *record = (window_record *)lw_map_get(records, (uintptr_t)window);
    unlock(&mutex);
    return record;
}

/* It is higher than the tag of any window that a member has made before. */
static int agree_on_tag(MPI_Comm comm)
{
    static int next_tag;
    real_Allreduce(MPI_IN_PLACE, &next_tag, 1, MPI_INT, MPI_MAX, comm);
    const int tag = next_tag;
    next_tag = tag < INT_MAX ? tag + 1 : 0;
    return tag;
}

int end_loan_for_window(const loan *l, int result, const MPI_Win *window)
{
    if (result == MPI_SUCCESS && job_has_meetings && layer_is_on)
        prepare_window_for_meetings(*window, l->comm);
    if (result != MPI_SUCCESS || (!l->held && !l->have_all_met))
        return end_loan(l, result);
    window_record *record = malloc(sizeof *record);
    if (!record || !put((uintptr_t)*window, record))
        stop_job(l->function, refuse_for_memory());
    *record = (window_record){l->held, l->have_all_met ? agree_on_tag(l->comm) : NO_SIGNALS};
    return MPI_SUCCESS;
}

/* The entry goes first, because MPI may give the handle to another thread as soon as it is free. */
int polled_win_free(MPI_Win *window)
{
    const uintptr_t handle = (uintptr_t)*window;
    window_record *record = find(*window);
    meet_at_window(*window);
    if (!record)
        return real_Win_free(window);
    put(handle, NULL);
    const int result = real_Win_free(window);
    if (*window != MPI_WIN_NULL && put(handle, record))
        return result;
    release_stand_in(record->held);
    free(record);
    return result;
}

typedef enum { TELL, HEAR } signal_direction;

/* An origin may block in MPI until its targets have posted, and they cannot meet for that. So each
 * target also sends a signal, and the origin waits for that first. MPI allows MPI_Win_start to
 * wait. With MPI_MODE_NOCHECK, which both sides then pass, the program has made sure of the post
 * itself. */
static void signal_post(MPI_Win window, MPI_Group partners, int assertions, signal_direction way)
{
    const window_record *record = job_has_meetings ? find(window) : NULL;
    int *addresses = NULL;
    int count = 0;
    if (!record || record->tag == NO_SIGNALS || partners == MPI_GROUP_NULL ||
        assertions & MPI_MODE_NOCHECK)
        return;
    real_Group_size(partners, &count);
    if (translate_members(partners, count, world_members, &addresses) != MPI_SUCCESS)
        stop_job(way == TELL ? "MPI_Win_post" : "MPI_Win_start", MPI_ERR_NO_MEM);
    for (const int *partner = addresses; partner < addresses + count; partner++) {
        if (*partner != MPI_UNDEFINED && way == TELL)
            lwgrp_comm_send(NULL, 0, MPI_BYTE, *partner, record->tag, &world->group);
        else if (*partner != MPI_UNDEFINED)
            lwgrp_comm_recv(NULL, 0, MPI_BYTE, *partner, record->tag, &world->group,
                            MPI_STATUS_IGNORE);
    }
    free(addresses);
}

int polled_win_post(MPI_Group origins, int assertions, MPI_Win window)
{
    const int result = real_Win_post(origins, assertions, window);
    if (result == MPI_SUCCESS)
        signal_post(window, origins, assertions, TELL);
    return result;
}

int polled_win_start(MPI_Group targets, int assertions, MPI_Win window)
{
    signal_post(window, targets, assertions, HEAR);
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
