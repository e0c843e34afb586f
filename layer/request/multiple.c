/* MPI is given the array with nulls in the place of the light requests, so its indices are the
 * program's. The light results are then added to MPI's. */
#include "request/multiple.h"

#include "real_mpi.h"
#include "request/set.h"

/* MPI's own calls that do not wait. */
typedef struct {
    int (*all)(int, MPI_Request[], int *, MPI_Status *);
    int (*any)(int, MPI_Request[], int *, int *, MPI_Status *);
    int (*some)(int, MPI_Request[], int *, int[], MPI_Status *);
} real_tests;

static real_tests real_tests_for(completion how)
{
#ifdef HAS_REQUEST_GET_STATUS_ALL
    /* They differ from the tests only in that their arrays are const. */
    if (how == LOOKS)
        return (real_tests){(__typeof__(real_Testall))(any_function)real_Request_get_status_all,
                            (__typeof__(real_Testany))(any_function)real_Request_get_status_any,
                            (__typeof__(real_Testsome))(any_function)real_Request_get_status_some};
#endif
    (void)how;
    return (real_tests){real_Testall, real_Testany, real_Testsome};
}

/* The program's array, in a call that may change it. Otherwise NULL. */
static MPI_Request *changeable(completion how, const MPI_Request handles[])
{
    return how == LOOKS ? NULL : (MPI_Request *)handles;
}

static bool has_finished(const request_set *set, int i)
{
    return set->light[i] && state_of(set->light[i]) == FINISHED;
}

static int first_finished(const request_set *set)
{
    for (int i = 0; i < set->count; i++)
        if (has_finished(set, i))
            return i;
    return MPI_UNDEFINED;
}

static bool has_failed_light(const request_set *set)
{
    for (int i = 0; i < set->count; i++)
        if (has_finished(set, i) && set->light[i]->error != MPI_SUCCESS)
            return true;
    return false;
}

static bool is_missing(const MPI_Status *statuses)
{
    return !statuses && MPI_STATUSES_IGNORE != NULL;
}

/* The results of a call that gives several statuses. */
typedef struct {
    MPI_Request *handles; /* see changeable() */
    MPI_Status *statuses;
    int real_result;
    bool sets_errors; /* whether the MPI_ERROR fields are set, as they must be after a failure */
    failure first;
} outcome;

/* MPI leaves those fields alone after a success. But its libraries set them in MPI_Waitall, Open
 * MPI does so in all such calls, and programs rely on that. */
static outcome new_outcome(completion how, bool is_for_all, const MPI_Request handles[],
                           MPI_Status *statuses)
{
#ifdef OPEN_MPI
    const bool is_open_mpi = true;
#else
    const bool is_open_mpi = false;
#endif
    return (outcome){.handles = changeable(how, handles),
                     .statuses = statuses,
                     .sets_errors = is_open_mpi || (is_for_all && how == WAITS)};
}

/* MPI has filled in the first `count` statuses. */
static void begin_outcome(outcome *out, const request_set *set, int count)
{
    const bool has_failed = out->real_result != MPI_SUCCESS || has_failed_light(set);
    out->sets_errors = (out->sets_errors || has_failed) && out->statuses != MPI_STATUSES_IGNORE;
    for (int i = 0; out->sets_errors && out->real_result == MPI_SUCCESS && i < count; i++)
        out->statuses[i].MPI_ERROR = MPI_SUCCESS;
}

static void add_to_outcome(outcome *out, const request_set *set, int index, int place)
{
    MPI_Status *status =
        out->statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &out->statuses[place];
    const int error = report_request(set->light[index], out->handles ? &out->handles[index] : NULL,
                                     status, &out->first);
    if (out->sets_errors)
        status->MPI_ERROR = error;
}

static int end_outcome(outcome *out, request_set *set, const char *function)
{
    close_set(set, out->handles);
    if (!out->first.comm)
        return out->real_result;
    raise_failure(function, &out->first);
    return MPI_ERR_IN_STATUS;
}

static bool have_all_finished(const request_set *set)
{
    for (int i = 0; i < set->count; i++)
        if (set->light[i] && !has_finished(set, i))
            return false;
    return true;
}

/* Test one of MPI's own requests. Returns whether it has been completed. */
static bool test_real(request_set *set, int i, MPI_Status *statuses, int *result)
{
    MPI_Status *status = statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[i];
    int done = 0;
    const int error = real_Test(&set->real[i], &done, status);
    if (error != MPI_SUCCESS)
        *result = MPI_ERR_IN_STATUS;
    if (statuses != MPI_STATUSES_IGNORE)
        status->MPI_ERROR = error;
    return done || error != MPI_SUCCESS;
}

/* MPICH's MPI_Testall fails on requests of files and of persistent collectives, which its
 * MPI_Waitall takes. So each request is tested on its own. */
static int wait_for_all_real(request_set *set, MPI_Status *statuses)
{
    if (!must_poll())
        return real_Waitall(set->count, set->real, statuses);
    int result = MPI_SUCCESS;
    int left = set->count;
    for (int i = 0; i < left; i++)
        set->indices[i] = i;
    for (unsigned turns = 0; left > 0; pause_polling(&turns)) {
        const int tested = left;
        left = 0;
        for (int i = 0; i < tested; i++)
            if (!test_real(set, set->indices[i], statuses, &result))
                set->indices[left++] = set->indices[i];
    }
    return result;
}

int complete_all(const char *function, completion how, int count, const MPI_Request handles[],
                 int *flag, MPI_Status *statuses)
{
    if (!flag || is_missing(statuses))
        return raise_on(NULL, function, refuse_null(flag ? "array_of_statuses" : "flag"));
    if (how == WAITS && wait_for_plain_messages(count, changeable(how, handles), statuses))
        return MPI_SUCCESS;
    request_set set;
    const int result = open_set(&set, function, count, handles);
    if (result != MPI_SUCCESS)
        return result;

    outcome out = new_outcome(how, true, handles, statuses);
    if (how == WAITS && set.has_real)
        out.real_result = wait_for_all_real(&set, statuses);
    advance_set(&set, how == WAITS ? WAIT_FOR_ALL : NO_WAIT);
    *flag = how == WAITS || have_all_finished(&set);
    if (how != WAITS && *flag && set.has_real)
        out.real_result = real_tests_for(how).all(count, set.real, flag, statuses);
    if (!*flag && out.real_result == MPI_SUCCESS)
        return end_outcome(&out, &set, function);

    for (int i = 0; !set.has_real && statuses != MPI_STATUSES_IGNORE && i < count; i++)
        if (!set.light[i])
            give_status(&statuses[i], &empty_status);
    begin_outcome(&out, &set, count);
    for (int i = 0; i < count; i++)
        if (set.light[i])
            add_to_outcome(&out, &set, i, i);
    return end_outcome(&out, &set, function);
}

/* One try. A light request that has finished is only named in `index`. */
static int try_any(request_set *set, completion how, int *index, int *flag, MPI_Status *status)
{
    *index = first_finished(set);
    if (*index == MPI_UNDEFINED) {
        advance_set(set, how == WAITS ? WAIT_FOR_ONE : NO_WAIT);
        *index = first_finished(set);
    }
    const int light = *index;
    *flag = light != MPI_UNDEFINED;
    if (set->has_light && !set->has_real)
        return MPI_SUCCESS;
    /* As in MPI's libraries, the lowest index comes first. */
    const int result =
        real_tests_for(how).any(*flag ? light : set->count, set->real, index, flag, status);
    if (*index == MPI_UNDEFINED && set->has_light) {
        *index = light;
        *flag = light != MPI_UNDEFINED;
    } else if (*index == MPI_UNDEFINED && *flag) {
        give_status(status, &empty_status);
    }
    return result;
}

int complete_any(const char *function, completion how, int count, const MPI_Request handles[],
                 int *index, int *flag, MPI_Status *status)
{
    if (!index || !flag || is_missing(status))
        return raise_on(NULL, function, refuse_null("the index, the flag or the status"));
    request_set set;
    int result = open_set(&set, function, count, handles);
    if (result != MPI_SUCCESS)
        return result;

    result = try_any(&set, how, index, flag, status);
    for (unsigned turns = 0; how == WAITS && !*flag && result == MPI_SUCCESS;) {
        pause_polling(&turns);
        result = try_any(&set, how, index, flag, status);
    }
    MPI_Request *changed = changeable(how, handles);
    failure failed = {0};
    if (*index >= 0 && set.light[*index])
        report_request(set.light[*index], changed ? &changed[*index] : NULL, status, &failed);
    close_set(&set, changed);
    return failed.comm ? raise_failure(function, &failed) : result;
}

/* One try. `real_count` is how many of MPI's own requests have been completed, or MPI_UNDEFINED if
 * none is active. Returns whether the call has something to report. */
static bool try_some(request_set *set, completion how, outcome *out, int *real_count, int indices[])
{
    advance_set(set, how == WAITS ? WAIT_FOR_ONE : NO_WAIT);
    *real_count = MPI_UNDEFINED;
    if (set->has_real)
        out->real_result =
            real_tests_for(how).some(set->count, set->real, real_count, indices, out->statuses);
    if (*real_count == MPI_UNDEFINED && !set->has_light)
        return true;
    return *real_count > 0 || out->real_result != MPI_SUCCESS ||
           first_finished(set) != MPI_UNDEFINED;
}

int complete_some(const char *function, completion how, int count, const MPI_Request handles[],
                  int *outcount, int indices[], MPI_Status *statuses)
{
    if (!outcount || !indices || is_missing(statuses))
        return raise_on(NULL, function, refuse_null("outcount, or an array of results,"));
    request_set set;
    const int result = open_set(&set, function, count, handles);
    if (result != MPI_SUCCESS)
        return result;

    outcome out = new_outcome(how, false, handles, statuses);
    for (unsigned turns = 0; !try_some(&set, how, &out, outcount, indices) && how == WAITS;)
        pause_polling(&turns);
    if (*outcount == MPI_UNDEFINED && set.has_light)
        *outcount = 0;
    begin_outcome(&out, &set, *outcount);
    for (int i = 0; i < count; i++) {
        if (has_finished(&set, i)) {
            add_to_outcome(&out, &set, i, *outcount);
            indices[(*outcount)++] = i;
        }
    }
    return end_outcome(&out, &set, function);
}
