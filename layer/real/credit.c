/* A vote is one short allreduce. In a loop of constructors, one verdict serves several.
 *
 * A real communicator that is made with no vote must not use up MPI's contexts. So each is promised
 * to its parent beforehand, out of a stock of half the credit. That also serves MPI_Comm_idup,
 * which must not wait for a vote. A process never holds more than the credit and the stock
 * together.
 */
#include "real/credit.h"

#include "comm/errhandlers.h"
#include "message/message.h"
#include "real/meeting.h"
#include "real_mpi.h"
#include "request/progress.h"
#include "topology/of_real.h"

enum { PRICE = 1000 };

/* After so many equal verdicts in a row on one parent, a verdict serves so many constructors. A
 * real one does that only while all members have plenty of credit and stock. */
enum { RUN = 8, PLENTY = 64 };

/* For its idups, a child of a vote gets this part of the stock, and any other this part of what its
 * parent has. */
enum { PART_OF_STOCK = 16, PART_OF_PARENT = 64 };

atomic_int debt;

static int full_credit;

void start_credit(int credit)
{
    full_credit = credit;
    world->real->real_idups_left = (credit + 3) / 4;
    unpromised = credit / 4;
}

/* How many more real communicators this process may make now. */
static int usable_credit(void)
{
    const int spent = (debt + PRICE - 1) / PRICE;
    const int held = count_real_records();
    return full_credit - (spent > held ? spent : held);
}

/* The members take the least of each. */
typedef struct {
    int64_t credit, stock, name;
} ballot;

enum { FIELDS = sizeof(ballot) / sizeof(int64_t) };

/* No two ballots of a job propose one name, and none proposes that of the first two records. */
static ballot own_ballot(void)
{
    static _Atomic int64_t votes;
    return (ballot){usable_credit(), unpromised, (votes++ + 2) * size_of(world) + rank_in(world)};
}

static void read_result(verdict *v, const ballot *b)
{
    v->is_light = b->credit <= 0;
    v->name = (uint64_t)b->name;
    v->real_idups = b->stock > 0 ? (int)(b->stock - 1) / PART_OF_STOCK + 1 : 0;
}

static void hold_vote(verdict *v)
{
    real_record *real = v->parent->real;
    ballot b = own_ballot();
    v->error = agree_on(v->parent, &b, FIELDS);
    read_result(v, &b);
    const int step = v->is_light ? -1 : 1;
    if (real->streak * step < RUN)
        real->streak = real->streak * step > 0 ? real->streak + step : step;
    if (real->streak * step < RUN || size_of(v->parent) == 1)
        return;
    if (v->is_light) {
        real->light_without_vote = RUN - 1;
    } else if (b.credit >= PLENTY && b.stock >= PLENTY) {
        real->real_without_vote = RUN - 1;
        add_to(&unpromised, 1 - RUN);
    }
}

/* Keep a promise. The child's name and its own promises come from the parent. */
static void give_promised(verdict *v)
{
    real_record *real = v->parent->real;
    v->is_light = false;
    v->is_promised = true;
    v->name = lw_scramble(lw_scramble(real->name) + ++real->unvoted);
    v->real_idups = real->real_idups_left / PART_OF_PARENT;
    real->real_idups_left -= v->real_idups;
}

static bool is_for_mpi(const verdict *v)
{
    if (v->is_light)
        expect_light_operations();
    return conclude(v->parent, v->function, v->error) == MPI_SUCCESS && !v->is_light;
}

static int prepare_parent(communicator *parent)
{
    int result = need_group(parent);
    if (result == MPI_SUCCESS)
        result = learn_topology(parent);
    return result == MPI_SUCCESS ? begin_meeting(parent) : result;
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
    } else if (real->real_without_vote > 0) {
        real->real_without_vote--;
        give_promised(v);
        meet_on(parent);
    } else if (full_credit > 0) {
        hold_vote(v);
    }
    if (v->is_light && v->error == MPI_SUCCESS)
        v->error = prepare_parent(v->parent);
    return is_for_mpi(v);
}

/* The list stays null if the caller is no member or has passed a wrong argument. */
static int list_voters(const communicator *parent, MPI_Group members, int tag, lwgrp_comm *list)
{
    int rank = MPI_UNDEFINED;
    int size = 0;
    if (members != MPI_GROUP_NULL && tag >= 0 && tag <= largest_tag)
        real_Group_rank(members, &rank);
    if (rank == MPI_UNDEFINED)
        return MPI_SUCCESS;
    real_Group_size(members, &size);
    const int result = list_processes(members, size, list);
    if (result != MPI_SUCCESS || !job_has_threads)
        return result == MPI_ERR_NO_MEM ? result : MPI_SUCCESS;
    return rename_list(list, "vote", lw_scramble(parent->real->name) + (uint64_t)tag);
}

bool vote_in_group(verdict *v, const char *function, MPI_Comm parent, MPI_Group members, int tag)
{
    lwgrp_comm list = {0};
    *v = (verdict){.function = function, .parent = find_real(parent)};
    if (v->parent)
        v->error = list_voters(v->parent, members, tag, &list);
    else
        meet_in_group(members);
    if (!list.group) {
        v->parent = NULL;
        return is_for_mpi(v);
    }
    ballot b = own_ballot();
    if (full_credit > 0)
        v->error = lwgrp_comm_allreduce(MPI_IN_PLACE, &b, FIELDS, MPI_INT64_T, MPI_MIN, &list);
    read_result(v, &b);
    if (v->is_light && v->error == MPI_SUCCESS)
        v->error = begin_meeting_of_list(&list);
    lwgrp_comm_free(&list);
    return is_for_mpi(v);
}

bool decide_on_idup(verdict *v, const char *function, MPI_Comm parent)
{
    *v = (verdict){
        .function = function, .parent = find_real(parent), .is_light = true, .is_pending = true};
    if (!v->parent)
        return true;
    real_record *real = v->parent->real;
    if (size_of(v->parent) == 1) {
        hold_vote(v);
    } else if (real->real_idups_left > 0 && real->streak >= 0) {
        real->real_idups_left--;
        give_promised(v);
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
    if (made == MPI_COMM_NULL) {
        add_to(&unpromised, v->is_promised ? 1 + v->real_idups : 0);
        return MPI_SUCCESS;
    }
    const int result =
        add_real_record(made, v->name, is_dup ? v->parent : NULL, !v->is_pending, &child);
    if (result != MPI_SUCCESS)
        return result;
    child->real->real_idups_left = v->real_idups;
    child->real->is_promised = v->is_promised;
    if (!v->is_promised)
        add_to(&unpromised, -v->real_idups);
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
    ballot b = own_ballot();
    const int result = real_Allreduce(MPI_IN_PLACE, &b, FIELDS, MPI_INT64_T, MPI_MIN, comm);
    read_result(&v, &b);
    return result == MPI_SUCCESS ? conclude(NULL, function, record_child(&v, comm, false)) : result;
}
