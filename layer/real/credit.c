/* A vote is one short allreduce. In a loop of light constructors, one verdict serves several.
 *
 * MPI_Comm_idup must not wait for a vote. So each real parent has been promised a number of real
 * results beforehand, out of a stock of half the credit. A record gives its promise back when it is
 * freed. So a process never holds more real communicators than one and a half times its credit.
 */
#include "real/credit.h"

#include "comm/errhandlers.h"
#include "make/constructors.h"
#include "real/meeting.h"
#include "real_mpi.h"
#include "request/progress.h"
#include "topology/of_real.h"

enum { PRICE = 1000, LIGHT_STREAK = 8 };

/* The child of a vote gets this share of the stock, and that of an idup this share of its parent's.
 */
enum { SHARE_OF_STOCK = 16, SHARE_OF_PARENT = 64 };

atomic_int debt;

static int full_credit;

void start_credit(int credit)
{
    full_credit = credit;
    world->real->real_idups_left = (credit + 3) / 4;
    spare_idups = credit / 4;
}

static bool has_credit(void)
{
    return debt <= (full_credit - 1) * PRICE && count_real_records() < full_credit;
}

/* The members take the least of each. */
enum { HAS_CREDIT, SPARE_IDUPS, NAME, BALLOT };

/* No two ballots of a job propose one name, and none proposes that of the first two records. */
static void fill_in(int64_t ballot[BALLOT])
{
    static _Atomic int64_t votes;
    ballot[HAS_CREDIT] = has_credit();
    ballot[SPARE_IDUPS] = spare_idups;
    ballot[NAME] = (votes++ + 2) * size_of(world) + rank_in(world);
}

static void read_result(verdict *v, const int64_t ballot[BALLOT])
{
    v->is_light = !ballot[HAS_CREDIT];
    v->name = (uint64_t)ballot[NAME];
    v->real_idups = ballot[SPARE_IDUPS] > 0 ? (int)ballot[SPARE_IDUPS] / SHARE_OF_STOCK : 0;
}

static int hold_vote(verdict *v)
{
    int64_t ballot[BALLOT];
    fill_in(ballot);
    const int result = agree_on(v->parent, ballot, BALLOT);
    read_result(v, ballot);
    return result;
}

static bool is_for_mpi(const verdict *v)
{
    if (v->is_light)
        expect_light_operations();
    return conclude(v->parent, v->function, v->error) == MPI_SUCCESS && !v->is_light;
}

bool vote(verdict *v, const char *function, MPI_Comm parent)
{
    *v = (verdict){.function = function, .parent = find_real(parent), .is_light = true};
    if (!v->parent) {
        meet_on(parent);
        return true;
    }
    real_record *real = v->parent->real;
    if (real->light_without_vote > 0) {
        real->light_without_vote--;
    } else if (full_credit > 0) {
        v->error = hold_vote(v);
        real->light_streak =
            v->is_light ? real->light_streak + (real->light_streak < LIGHT_STREAK) : 0;
        if (real->light_streak == LIGHT_STREAK && size_of(v->parent) > 1)
            real->light_without_vote = LIGHT_STREAK - 1;
    }
    if (v->is_light && v->error == MPI_SUCCESS)
        v->error = need_group(v->parent);
    if (v->is_light && v->error == MPI_SUCCESS)
        v->error = learn_topology(v->parent);
    if (v->is_light && v->error == MPI_SUCCESS)
        v->error = begin_meeting(v->parent);
    return is_for_mpi(v);
}

/* With no list, the caller is no member or has passed a wrong argument, and MPI deals with either.
 */
bool vote_in_group(verdict *v, const char *function, MPI_Comm parent, MPI_Group members, int tag)
{
    lwgrp_comm list = {0};
    *v = (verdict){.function = function, .parent = find_real(parent)};
    if (!v->parent)
        meet_in_group(members);
    else if (list_members(v->parent, members, tag, &list) == MPI_ERR_NO_MEM)
        v->error = MPI_ERR_NO_MEM;
    else if (!list.group)
        v->parent = NULL;
    if (!list.group)
        return is_for_mpi(v);
    int64_t ballot[BALLOT];
    fill_in(ballot);
    if (full_credit > 0)
        v->error = lwgrp_comm_allreduce(MPI_IN_PLACE, ballot, BALLOT, MPI_INT64_T, MPI_MIN, &list);
    read_result(v, ballot);
    if (v->is_light && v->error == MPI_SUCCESS)
        v->error = begin_meeting_of_list(&list);
    lwgrp_comm_free(&list);
    return is_for_mpi(v);
}

bool decide_on_idup(verdict *v, const char *function, MPI_Comm parent)
{
    *v = (verdict){.function = function, .parent = find_real(parent), .is_idup = true};
    if (!v->parent)
        return true;
    real_record *real = v->parent->real;
    v->name = scramble(scramble(real->name) + ++real->idups);
    if (size_of(v->parent) == 1) {
        v->is_light = !has_credit();
    } else if (real->real_idups_left == 0 || real->light_streak > 0) {
        v->is_light = true;
    } else {
        v->real_idups = --real->real_idups_left / SHARE_OF_PARENT;
        real->real_idups_left -= v->real_idups;
    }
    if (v->is_light) {
        v->error = learn_topology(v->parent);
        begin_meeting_after_idup(v->parent);
    }
    return is_for_mpi(v);
}

static int record_child(const verdict *v, MPI_Comm made, bool is_dup)
{
    communicator *child = NULL;
    if (debt < full_credit * PRICE)
        add_to(&debt, PRICE);
    if (made == MPI_COMM_NULL)
        return MPI_SUCCESS;
    const int result =
        add_real_record(made, v->name, is_dup ? v->parent : NULL, !v->is_idup, &child);
    if (result != MPI_SUCCESS)
        return result;
    child->real->real_idups_left = v->real_idups;
    child->real->is_promised = v->is_idup && size_of(child) > 1;
    if (!v->is_idup)
        add_to(&spare_idups, -v->real_idups);
    return is_dup && v->parent->attributes ? list_copied_attributes(v->parent, child) : MPI_SUCCESS;
}

int after_constructor(const verdict *v, int result, const MPI_Comm *made)
{
    if (result != MPI_SUCCESS || !v->parent)
        return result;
    return conclude(v->parent, v->function, record_child(v, *made, false));
}

int after_dup(const verdict *v, int result, const MPI_Comm *made)
{
    if (result != MPI_SUCCESS || !v->parent)
        return result;
    return conclude(v->parent, v->function, record_child(v, *made, true));
}

int adopt_communicator(const char *function, MPI_Comm comm)
{
    verdict v = {0};
    int64_t ballot[BALLOT];
    fill_in(ballot);
    const int result = real_Allreduce(MPI_IN_PLACE, ballot, BALLOT, MPI_INT64_T, MPI_MIN, comm);
    read_result(&v, ballot);
    return result == MPI_SUCCESS ? conclude(NULL, function, record_child(&v, comm, false)) : result;
}
