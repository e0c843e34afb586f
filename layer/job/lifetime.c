/* The layer stays on until MPI_Finalize has returned, because the delete callbacks that it runs may
 * use light communicators. */
#include "job/lifetime.h"

#include "base/lone.h"
#include "base/report.h"
#include "comm/members.h"
#include "job/options.h"
#include "job/roll_call.h"
#include "make/split_type.h"
#include "message/message.h"
#include "real/companions.h"
#include "real/meeting.h"
#include "real_mpi.h"
#include "request/progress.h"

#include <limits.h>
#include <stdio.h>

static options chosen;
static MPI_Comm all_processes;
static int highest_level_to_show = INT_MAX;

/* MPI deletes the attributes of MPI_COMM_SELF in reverse order, so this runs after the program's.
 */
static int at_finalize(MPI_Comm comm, int keyval, void *value, void *extra_state)
{
    (void)comm;
    (void)keyval;
    (void)value;
    (void)extra_state;
    /* Another process may still need a receive that this one has freed. */
    if (layer_is_on) {
        lwgrp_comm_barrier(&world.group);
        leave_background_to_lwgrp();
    }
    if (report_is_on)
        write_report(chosen.report_path, all_processes);
    return MPI_SUCCESS;
}

static void watch_for_finalize(void)
{
    int keyval = MPI_KEYVAL_INVALID;
    real_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, at_finalize, &keyval, NULL);
    real_Comm_set_attr(MPI_COMM_SELF, keyval, NULL);
    real_Comm_free_keyval(&keyval);
}

/* The layer raises errors itself, so all its groups inherit MPI_ERRORS_RETURN from here. */
static void let_errors_return(communicator *comm, MPI_Comm handle)
{
    *comm = (communicator){.handle = handle, .is_like_world = handle == MPI_COMM_WORLD};
    atomic_init(&comm->holders, 1);
    real_Comm_get_errhandler(handle, &comm->errhandler);
    real_Comm_set_errhandler(handle, MPI_ERRORS_RETURN);
}

static void restore_errhandler(const communicator *comm)
{
    real_Comm_set_errhandler(comm->handle, comm->errhandler);
}

static void learn_constants(void)
{
    const int *tag = NULL;
    int found = 0;
    real_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &tag, &found);
    largest_tag = found ? *tag : INT_MAX;
    real_Comm_group(MPI_COMM_WORLD, &world_members);
    real_Wait(&(MPI_Request){MPI_REQUEST_NULL}, &empty_status);
    empty_status.MPI_ERROR = MPI_SUCCESS;
}

static int turn_on(void)
{
    always_polls = layer_is_threaded && !chosen.wants_thread;
    learn_constants();
    int result = lwgrp_comm_create(all_processes, &world.group);
    if (result != MPI_SUCCESS)
        return result;
    record_errors_on(&world.group);
    result = lwgrp_comm_range(&world.group, rank_in(&world), rank_in(&world), 1, 0, &self.group);
    if (result == MPI_SUCCESS)
        result = open_lone_comm();
    if (result == MPI_SUCCESS)
        result = prepare_meetings();
    return result == MPI_SUCCESS ? learn_shared_memory() : result;
}

static void set_up(moment began)
{
    int level = MPI_THREAD_SINGLE;
    real_Query_thread(&level);
    layer_is_threaded = level == MPI_THREAD_MULTIPLE;
    let_errors_return(&world, MPI_COMM_WORLD);
    let_errors_return(&self, MPI_COMM_SELF);
    MPI_Count patience = 10;
    lwgrp_threshold("stall", &patience);
    call_the_roll(patience, &all_processes);
    agree_on_options(&chosen, all_processes);
    if (!chosen.is_off && turn_on() != MPI_SUCCESS) {
        fprintf(stderr, "lwgrp: the layer cannot start: %s\n", error_text());
        real_Abort(MPI_COMM_WORLD, 1);
    }
    restore_errhandler(&world);
    restore_errhandler(&self);
    layer_is_on = !chosen.is_off;
    if (chosen.wants_report)
        start_report(began);
    watch_for_finalize();
}

static int start_mpi(int *argc, char ***argv, const int *required, int *provided)
{
    if (!chosen.wants_thread || chosen.is_off)
        return required ? real_Init_thread(argc, argv, *required, provided) : real_Init(argc, argv);
    int level = MPI_THREAD_SINGLE;
    highest_level_to_show = required ? *required : MPI_THREAD_SINGLE;
    const int result = real_Init_thread(argc, argv, MPI_THREAD_MULTIPLE, &level);
    if (provided)
        *provided = level;
    return provided ? after_query_thread(result, provided) : result;
}

int start_job(int *argc, char ***argv, const int *required, int *provided)
{
    static bool has_begun;
    const moment began = now();
    /* MPI reports a second start itself. */
    if (has_begun)
        return start_mpi(argc, argv, required, provided);
    has_begun = true;
    read_options(&chosen);
    const int result = start_mpi(argc, argv, required, provided);
    if (result == MPI_SUCCESS)
        set_up(began);
    return result;
}

int after_query_thread(int result, int *provided)
{
    if (result == MPI_SUCCESS && *provided > highest_level_to_show)
        *provided = highest_level_to_show;
    return result;
}

int end_job(void)
{
    const int result = real_Finalize();
    int has_ended = 0;
    real_Finalized(&has_ended);
    if (layer_is_on && has_ended) {
        layer_is_on = always_polls = false;
        atomic_store(&pending_requests, 0);
        free_all_companions();
        free_all_groups();
    }
    return result;
}
