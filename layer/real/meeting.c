/* The members of a collective must agree on who meets, with no message. They use what they know.
 *
 * The processes that have made light communicators from one real parent form a *circle*, and each
 * of them knows that. Light operations never leave a circle. The processes that a circle has in
 * common with a communicator form a *party*, and each party meets on its own:
 *
 *     circle {0 1 2 3},  a barrier on {2 3 4 5}:  2 and 3 meet; 4 and 5 go straight to MPI
 *
 * A meeting also asks whether any member still has a light communicator. If none has, that party
 * ends, until its circle makes more. So a program pays only while it has some.
 *
 * Only one thread runs this code, since a job with MPI_THREAD_MULTIPLE has no meetings.
 */
#include "real/meeting.h"

#include "comm/members.h"
#include "real_mpi.h"
#include "request/progress.h"

#include <stdlib.h>

bool job_has_meetings, may_have_to_meet;

static bool job_has_circles, always_meets;

typedef struct {
    MPI_Group members;
    uint64_t news; /* the value of `news` when it last made a light communicator */
} circle;

/* In the order in which they were formed, which is the same on any two processes. */
static circle *circles;
static int circle_count;
static lw_map *circles_by_digest; /* one more than the index */
static uint64_t news;

/* The parties of a communicator, window, file or group. */
typedef struct {
    uint64_t news; /* up to which it has looked at the circles */
    int size;      /* how many processes the object has */
    int count;
    lwgrp_comm *of_circle; /* the null group where a circle has no party */
} parties;

static int keyval_for_comms, keyval_for_windows;

/* It does not depend on the members' order. */
static uintptr_t digest_of(const lwgrp_comm *list)
{
    uint64_t digest = 0;
    for (int rank = 0; rank < list->ring.group_size; rank++) {
        int address = 0;
        lwgrp_comm_address(list, rank, &address);
        digest += lw_scramble((uint64_t)address + 1);
    }
    return (uintptr_t)digest;
}

/* Gives one more than its index. */
static int find_circle(const lwgrp_comm *list, int *number)
{
    const uintptr_t digest = digest_of(list);
    *number = (int)lw_map_get(circles_by_digest, digest);
    if (*number > 0)
        return MPI_SUCCESS;
    circle *longer = realloc(circles, ((size_t)circle_count + 1) * sizeof *circles);
    if (!longer)
        return refuse_for_memory();
    circles = longer;
    const int result = make_mpi_group(list, &circles[circle_count].members);
    if (result != MPI_SUCCESS)
        return result;
    *number = ++circle_count;
    return lw_map_set(&circles_by_digest, digest, (uintptr_t)*number) ? MPI_SUCCESS
                                                                      : refuse_for_memory();
}

static bool needs_circle(int size)
{
    return job_has_circles && !always_meets && size > 1;
}

/* `*number` is 0, or what find_circle() has given for these members. */
static int renew_circle(const lwgrp_comm *list, int *number)
{
    const int result = *number > 0 ? MPI_SUCCESS : find_circle(list, number);
    if (*number > 0) {
        circles[*number - 1].news = ++news;
        may_have_to_meet = job_has_meetings;
    }
    return result;
}

int begin_meeting_of_list(const lwgrp_comm *list)
{
    return needs_circle(list->ring.group_size) ? renew_circle(list, &(int){0}) : MPI_SUCCESS;
}

int begin_meeting(communicator *parent)
{
    const lwgrp_comm *list = NULL;
    if (!needs_circle(size_of(parent)))
        return MPI_SUCCESS;
    parent->real->owes_circle = false;
    const int result = find_list(parent, &list);
    return result == MPI_SUCCESS ? renew_circle(list, &parent->real->circle) : result;
}

/* The parent's next blocking collective is the first point that all members know to be later. */
void begin_meeting_after_idup(communicator *parent)
{
    if (needs_circle(size_of(parent))) {
        parent->real->owes_circle = true;
        may_have_to_meet = job_has_meetings;
    }
}

/* The other members would wait for ever for one that went on alone. */
static void expect_success(int result)
{
    if (result != MPI_SUCCESS)
        stop_job("a collective", result);
}

void pass_without_meeting(communicator *comm)
{
    if (comm->real->owes_circle)
        expect_success(begin_meeting(comm));
}

bool has_reason_to_meet(void)
{
    return always_meets || light_communicators > 0;
}

static void form_party(const circle *c, MPI_Group members, lwgrp_comm *party)
{
    MPI_Group common = MPI_GROUP_EMPTY;
    int size = 0;
    real_Group_intersection(c->members, members, &common);
    real_Group_size(common, &size);
    if (size > 1)
        expect_success(list_processes(common, size, party));
    if (size > 0)
        real_Group_free(&common);
}

static void catch_up(parties *p, MPI_Group members)
{
    lwgrp_comm *longer = realloc(p->of_circle, ((size_t)circle_count + 1) * sizeof *longer);
    if (!longer)
        stop_job("a collective", refuse_for_memory());
    p->of_circle = longer;
    for (; p->count < circle_count; p->count++)
        longer[p->count].group = NULL;
    for (int i = 0; i < circle_count; i++)
        if (circles[i].news > p->news && !longer[i].group)
            form_party(&circles[i], members, &longer[i]);
    real_Group_size(members, &p->size);
    p->news = news;
}

static bool meet(parties *p)
{
    for (lwgrp_comm *party = p->of_circle; party < p->of_circle + p->count; party++) {
        if (!party->group)
            continue;
        int goes_on = has_reason_to_meet();
        expect_success(lwgrp_comm_allreduce(MPI_IN_PLACE, &goes_on, 1, MPI_INT, MPI_MAX, party));
        if (!goes_on)
            lwgrp_comm_free(party);
        else if (party->ring.group_size == p->size)
            return true;
    }
    return false;
}

static void end_parties(parties *p)
{
    for (int i = 0; i < p->count; i++)
        lwgrp_comm_free(&p->of_circle[i]);
    free(p->of_circle);
}

bool can_meet(void)
{
    return (may_have_to_meet || circle_count > 0) && layer_is_on && may_advance();
}

bool meet_in_group(MPI_Group group)
{
    parties p = {0};
    int rank = MPI_UNDEFINED;
    if (can_meet() && group != MPI_GROUP_NULL)
        real_Group_rank(group, &rank);
    if (rank == MPI_UNDEFINED)
        return false;
    catch_up(&p, group);
    const bool have_all_met = meet(&p);
    end_parties(&p);
    return have_all_met;
}

bool meet_at_file(MPI_File file)
{
    MPI_Group members = MPI_GROUP_NULL;
    if (!may_have_to_meet || !can_meet() || file == MPI_FILE_NULL ||
        real_File_get_group(file, &members) != MPI_SUCCESS)
        return false;
    const bool have_all_met = meet_in_group(members);
    real_Group_free(&members);
    return have_all_met;
}

/* A communicator or a window keeps its parties as an attribute. */
static parties *new_parties(void)
{
    parties *p = calloc(1, sizeof *p);
    if (!p)
        stop_job("a collective", refuse_for_memory());
    return p;
}

static int delete_of_comm(MPI_Comm comm, int key, void *value, void *extra_state)
{
    (void)comm, (void)key, (void)extra_state;
    end_parties(value);
    free(value);
    return MPI_SUCCESS;
}

static int delete_of_window(MPI_Win window, int key, void *value, void *extra_state)
{
    (void)window;
    return delete_of_comm(MPI_COMM_NULL, key, value, extra_state);
}

/* MPICH 5.0 gives a grid that is smaller than its parent the parent's whole group. This frees the
 * group, and gives one of its first `size` members. */
static MPI_Group cut_to_size(MPI_Group group, int size)
{
    MPI_Group first = MPI_GROUP_NULL;
    int given = 0;
    real_Group_size(group, &given);
    if (size == given)
        return group;
    real_Group_range_incl(group, 1, (int[][3]){{0, size - 1, 1}}, &first);
    real_Group_free(&group);
    return first;
}

/* Both sides of an intercommunicator meet together. */
static MPI_Group processes_of(MPI_Comm comm)
{
    MPI_Group sides[2];
    MPI_Group both = MPI_GROUP_NULL;
    int is_inter = 0;
    int size = 0;
    real_Comm_test_inter(comm, &is_inter);
    real_Comm_group(comm, &sides[0]);
    real_Comm_size(comm, &size);
    if (!is_inter)
        return cut_to_size(sides[0], size);
    real_Comm_remote_group(comm, &sides[1]);
    real_Group_union(sides[0], sides[1], &both);
    real_Group_free(&sides[0]);
    real_Group_free(&sides[1]);
    return both;
}

bool meet_on_comm(MPI_Comm comm)
{
    parties *p = NULL;
    int has_parties = 0;
    if (!can_meet() || comm == MPI_COMM_NULL ||
        real_Comm_get_attr(comm, keyval_for_comms, &p, &has_parties) != MPI_SUCCESS)
        return false;
    communicator *record = find_real(comm);
    if (record)
        pass_without_meeting(record);
    if (!has_parties)
        real_Comm_set_attr(comm, keyval_for_comms, p = new_parties());
    if (p->news != news) {
        MPI_Group members = processes_of(comm);
        catch_up(p, members);
        real_Group_free(&members);
    }
    return meet(p);
}

void prepare_window_for_meetings(MPI_Win window, MPI_Comm comm)
{
    parties *p = new_parties();
    real_Comm_size(comm, &p->size);
    real_Win_set_attr(window, keyval_for_windows, p);
}

bool meet_at_window(MPI_Win window)
{
    parties *p = NULL;
    int has_parties = 0;
    if (!may_have_to_meet || !can_meet() || window == MPI_WIN_NULL ||
        real_Win_get_attr(window, keyval_for_windows, &p, &has_parties) != MPI_SUCCESS ||
        !has_parties)
        return false;
    if (p->news != news) {
        MPI_Group members = MPI_GROUP_NULL;
        real_Win_get_group(window, &members);
        members = cut_to_size(members, p->size);
        catch_up(p, members);
        real_Group_free(&members);
    }
    return meet(p);
}

int start_meetings(meeting_need need, bool always)
{
    job_has_circles = need != NO_MEETINGS;
    job_has_meetings = need == BEFORE_COLLECTIVES;
    real_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, delete_of_comm, &keyval_for_comms, NULL);
    real_Win_create_keyval(MPI_WIN_NULL_COPY_FN, delete_of_window, &keyval_for_windows, NULL);
    const int result = always ? begin_meeting(world) : MPI_SUCCESS;
    always_meets = always && job_has_circles;
    return result;
}

/* Between nodes, MPI's allreduce is the quicker, and it spares a real communicator its group. */
int agree_on(communicator *comm, void *values, int count)
{
    if (size_of(comm) == 1)
        return MPI_SUCCESS;
    if (comm->real && placement_of(comm) == ON_NETWORK) {
        meet_on(comm->handle);
        return from_mpi(
            real_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, MPI_MIN, comm->handle));
    }
    if (comm->real)
        pass_without_meeting(comm);
    const int result = need_group(comm);
    return result == MPI_SUCCESS ? lwgrp_comm_allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T,
                                                        MPI_MIN, &comm->group)
                                 : result;
}
