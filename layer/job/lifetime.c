/* The layer stays on until MPI_Finalize has returned, because the delete callbacks that it runs may
 * use light communicators. */
#include "job/lifetime.h"

#include "base/lone.h"
#include "job/devices.h"
#include "job/options.h"
#include "job/roll_call.h"
#include "make/split_type.h"
#include "message/message.h"
#include "observe/report.h"
#include "observe/stalls.h"
#include "real/choice.h"
#include "real/credit.h"
#include "real/intercomm.h"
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
static int at_finalize(MPI_Comm comm, int key, void *value, void *extra_state)
{
    (void)comm;
    (void)key;
    (void)value;
    (void)extra_state;
    if (check_is_on)
        resume_watch_of_finalize();
    /* Another process may still need a receive that this one has freed. */
    if (layer_is_on) {
        lwgrp_comm_barrier(&world->group);
        end_progress();
    }
    if (report_is_on)
        write_report(all_processes);
    if (all_processes != MPI_COMM_NULL)
        real_Comm_free(&all_processes);
    return MPI_SUCCESS;
}

static void watch_for_finalize(void)
{
    int key = MPI_KEYVAL_INVALID;
    real_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, at_finalize, &key, NULL);
    real_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    real_Comm_free_keyval(&key);
}

static void learn_constants(void)
{
    const int *tag = NULL;
    int found = 0;
    real_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &tag, &found);
    largest_tag = found ? *tag : INT_MAX;
    real_Wait(&(MPI_Request){MPI_REQUEST_NULL}, &empty_status);
}

static void expect_success(int result)
{
    if (result != MPI_SUCCESS)
        stop_job("MPI_Init", result);
}

static void warn_unless_reproducible(void)
{
    MPI_Count is_wanted = false;
    int rank = 0;
    lwgrp_threshold("reproducible", &is_wanted);
    real_Comm_rank(MPI_COMM_WORLD, &rank);
    if (is_wanted && rank == 0 && chosen.credit > 0)
        fputs("lwgrp: the job may have buffers on a GPU, so MPI runs the reductions of real "
              "communicators, and they may not be reproducible. Add --real=0 or, if all buffers "
              "are in host memory, --force.\n",
              stderr);
}

/* The layer raises errors itself. All its groups inherit MPI_ERRORS_RETURN from `all_processes`. */
static void turn_on(void)
{
    if (chosen.flags[HAS_DEVICE_BUFFERS]) {
        warn_unless_reproducible();
        chosen.collectives = (rules){0};
        expect_success(lwgrp_tune("device=1"));
    }
    learn_constants();
    lwgrp_set_type_keeper(share_datatype, release_datatype);
    const int result = start_real_records(all_processes);
    /* All processes get this class together, if lwgrp's settings differ among them. */
    if (result == MPI_ERR_OTHER)
        give_up_job(rank_in(world) == 0, error_text());
    expect_success(result);
    expect_success(learn_shared_memory(all_processes));
    start_errhandlers();
    start_credit(chosen.credit);
    use_rules(&chosen.collectives);
    start_intercommunicators();
    job_has_threads = chosen.flags[IS_THREADED];
    const meeting_need need =
        chosen.flags[NEEDS_MEETINGS] ? BEFORE_COLLECTIVES : BEFORE_OUTSIDE_CALLS;
    expect_success(start_meetings(job_has_threads ? NO_MEETINGS : need,
                                  chosen.credit == 0 || chosen.collectives.has_every_form));
    layer_is_on = true;
    if (chosen.collectives.has_every_form)
        expect_light_operations();
}

static void set_up(moment began)
{
    enum { USUAL_PATIENCE = 10 };
    MPI_Count patience = USUAL_PATIENCE;
    int level = MPI_THREAD_SINGLE;
    real_Query_thread(&level);
    chosen.flags[IS_THREADED] = level == MPI_THREAD_MULTIPLE;
    chosen.flags[NEEDS_MEETINGS] = prepare_progress(level);
    chosen.flags[HAS_DEVICE_BUFFERS] = !chosen.is_forced && may_have_device_buffers();
    expect_success(open_lone_comm());
    /* The first call makes lwgrp read its own variables. */
    if (lwgrp_threshold("stall", &patience) != MPI_SUCCESS && !chosen.flags[IS_OFF])
        snprintf(chosen.mistake, sizeof chosen.mistake, "%s", error_text());
    lwgrp_leave_checks_to_caller();
    expect_success(call_the_roll(patience, &all_processes));
    agree_on_options(&chosen, all_processes);

    /* MPI has few contexts, so the layer keeps only those that it needs. */
    if (chosen.flags[IS_OFF])
        real_Comm_free(&lone_comm);
    else
        turn_on();
    if (chosen.flags[WANTS_REPORT])
        start_report(began, chosen.report_path, all_processes);
    else
        real_Comm_free(&all_processes);
    watch_for_finalize();
    if (report_is_on || chosen.wants_check)
        start_objects();
    if (chosen.wants_check)
        start_watching(patience);
    check_is_on = chosen.wants_check;
    is_observed = report_is_on || check_is_on;
}

static int start_mpi(int *argc, char ***argv, const int *required, int *provided)
{
    if (!chosen.wants_thread || chosen.flags[IS_OFF])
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
    expect_finalize();
    const int result = real_Finalize();
    int has_ended = 0;
    real_Finalized(&has_ended);
    if (has_ended) {
        is_observed = check_is_on = false;
        stop_watching();
    }
    if (layer_is_on && has_ended) {
        layer_is_on = false;
        end_light_communicators();
        end_real_records();
    }
    return result;
}

int abort_job(MPI_Comm comm, int code)
{
    write_last_report("MPI_Abort");
    return real_Abort(is_light_comm(comm) ? MPI_COMM_WORLD : comm, code);
}
