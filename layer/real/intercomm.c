/* The two sides of a new intercommunicator have only their leaders in common. So they agree on
 * something in three steps: each side on its own, then the leaders, and then each side again. After
 * that all have come, and may block in MPI.
 */
#define _POSIX_C_SOURCE 200809L
#include "real/intercomm.h"

#include "comm/errhandlers.h"
#include "make/constructors.h"
#include "real/credit.h"
#include "real/meeting.h"
#include "real/stand_in.h"
#include "real_mpi.h"

#include <time.h>

/* An intercommunicator has this attribute if both sides, and the peer, had records. */
static int keyval_of_known;

/* Whether a thread of this process is in MPI_Intercomm_create with a stand-in. */
static atomic_bool is_busy;

void start_intercommunicators(void)
{
    real_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &keyval_of_known, NULL);
}

/* The member of a group with that rank, or the empty group. */
static MPI_Group one_of(MPI_Group group, int rank)
{
    MPI_Group one = MPI_GROUP_EMPTY;
    int size = 0;
    if (group != MPI_GROUP_NULL)
        real_Group_size(group, &size);
    if (rank >= 0 && rank < size)
        real_Group_incl(group, 1, &rank, &one);
    return one;
}

static void free_group(MPI_Group group)
{
    if (group != MPI_GROUP_EMPTY)
        real_Group_free(&group);
}

static void meet_leader(MPI_Group remote, int remote_leader)
{
    MPI_Group leaders[2] = {one_of(world_members, rank_in(world)), one_of(remote, remote_leader)};
    MPI_Group pair = MPI_GROUP_EMPTY;
    real_Group_union(leaders[0], leaders[1], &pair);
    meet_in_group(pair);
    free_group(leaders[0]);
    free_group(leaders[1]);
    free_group(pair);
}

void meet_across_groups(MPI_Group local, int local_leader, MPI_Group remote, int remote_leader)
{
    int rank = MPI_UNDEFINED;
    if (!can_meet() || local == MPI_GROUP_NULL)
        return;
    real_Group_rank(local, &rank);
    meet_in_group(local);
    if (rank == local_leader)
        meet_leader(remote, remote_leader);
    meet_in_group(local);
}

/* One side's view of the call. The last three fields are valid only on its leader. */
typedef struct {
    MPI_Comm local;
    communicator *record; /* of `local`, or NULL */
    bool is_leader;
    MPI_Comm peer;
    int remote_leader;
    lwgrp_comm leaders; /* the lower rank first; the null group if the peer has no record */
} side;

static int agree_on_side(const side *s, int64_t values[], int count)
{
    if (s->record)
        return agree_on(s->record, values, count);
    meet_on(s->local);
    return MPI_SUCCESS;
}

static int agree_among_leaders(const side *s, int64_t values[], int count)
{
    if (s->leaders.group)
        return lwgrp_comm_allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, MPI_MIN, &s->leaders);
    if (!may_have_to_meet || s->peer == MPI_COMM_NULL)
        return MPI_SUCCESS;
    MPI_Group remote = MPI_GROUP_NULL;
    int is_inter = 0;
    real_Comm_test_inter(s->peer, &is_inter);
    (is_inter ? real_Comm_remote_group : real_Comm_group)(s->peer, &remote);
    meet_leader(remote, s->remote_leader);
    free_group(remote);
    return MPI_SUCCESS;
}

static int agree_across(const side *s, int64_t values[], int count)
{
    int result = agree_on_side(s, values, count);
    if (result == MPI_SUCCESS && s->is_leader)
        result = agree_among_leaders(s, values, count);
    return result == MPI_SUCCESS ? agree_on_side(s, values, count) : result;
}

/* Open MPI serves calls that run at once in the order of their local communicators' contexts, and
 * hangs if two processes differ in that order. Stand-ins get their contexts in any order. So a call
 * tries until none of its processes is busy with another. */
static int wait_for_turn(const side *s, int tag)
{
    enum { LONGEST_PAUSE = 400000 };
    for (uint64_t draw = (uint64_t)tag << 32 | (uint32_t)rank_in(world);;) {
        const bool is_mine = !atomic_exchange(&is_busy, true);
        int64_t is_ours = is_mine;
        const int result = agree_across(s, &is_ours, 1);
        if (result == MPI_SUCCESS && is_ours)
            return MPI_SUCCESS;
        if (is_mine)
            is_busy = false;
        if (result != MPI_SUCCESS)
            return result;
        draw = lw_scramble(draw + 1);
        nanosleep(&(struct timespec){.tv_nsec = (long)(draw % LONGEST_PAUSE)}, NULL);
    }
}

/* MPI reports the wrong arguments that come with a real peer. */
static int list_leaders(side *s, int tag)
{
    communicator *peer = find_communicator(s->peer);
    if (!peer)
        return is_light_comm(s->peer) ? REFUSE(MPI_ERR_COMM, "peer_comm has been freed")
                                      : MPI_SUCCESS;
    const int own = rank_in(peer);
    const int other = s->remote_leader;
    const int ranks[2] = {own < other ? own : other, own < other ? other : own};
    const int result = list_ranks(peer, 2, ranks, "leaders", tag, &s->leaders);
    return peer->real && result != MPI_ERR_NO_MEM ? MPI_SUCCESS : result;
}

enum { ARE_KNOWN, ARE_REAL, FACTS };

/* Take all steps before MPI's own call. `pair` stands in for a light peer. */
static int prepare(side *s, int tag, int64_t facts[FACTS], MPI_Comm *pair, bool *has_turn)
{
    int result = s->is_leader ? list_leaders(s, tag) : MPI_SUCCESS;
    const bool has_light_peer = s->is_leader && is_light_comm(s->peer);
    facts[ARE_KNOWN] = s->record && (!s->is_leader || s->leaders.group);
    facts[ARE_REAL] = !is_light_comm(s->local) && !has_light_peer;
    if (result == MPI_SUCCESS && has_light_peer)
        result = lwgrp_comm_to_mpicomm(&s->leaders, pair);
    if (result == MPI_SUCCESS)
        result = agree_across(s, facts, FACTS);
    if (result == MPI_SUCCESS && job_has_threads && facts[ARE_KNOWN] && !facts[ARE_REAL]) {
        result = wait_for_turn(s, tag);
        *has_turn = result == MPI_SUCCESS;
    }
    return result;
}

int create_intercommunicator(const char *function, MPI_Comm local, int local_leader, MPI_Comm peer,
                             int remote_leader, int tag, MPI_Comm *made)
{
    loan l;
    int result = borrow(&l, function, local, FOR_COMMUNICATOR);
    if (result != MPI_SUCCESS)
        return result;
    int rank = MPI_UNDEFINED;
    if (l.comm != MPI_COMM_NULL)
        real_Comm_rank(l.comm, &rank);
    side s = {.local = local,
              .record = find_communicator(local),
              .is_leader = rank == local_leader,
              .peer = peer,
              .remote_leader = remote_leader};
    int64_t facts[FACTS];
    MPI_Comm pair = MPI_COMM_NULL;
    bool has_turn = false;
    const int failure = prepare(&s, tag, facts, &pair, &has_turn);
    if (is_light_comm(peer)) {
        peer = pair;
        remote_leader = 1 - s.leaders.ring.group_rank;
    }
    lwgrp_comm_free(&s.leaders);
    if (failure == MPI_SUCCESS)
        result = real_Intercomm_create(l.comm, local_leader, peer, remote_leader, tag, made);
    if (has_turn)
        is_busy = false;
    if (pair != MPI_COMM_NULL)
        real_Comm_free(&pair);
    if (failure != MPI_SUCCESS) {
        release_stand_in(l.held);
        return raise_on(s.record, function, failure);
    }
    if (result == MPI_SUCCESS && facts[ARE_KNOWN])
        real_Comm_set_attr(*made, keyval_of_known, NULL);
    return end_loan_for_communicator(&l, result, made);
}

int after_merge(const char *function, int result, MPI_Comm intercomm, const MPI_Comm *made)
{
    int is_known = 0;
    if (result == MPI_SUCCESS && layer_is_on)
        real_Comm_get_attr(intercomm, keyval_of_known, &(void *){NULL}, &is_known);
    return is_known ? adopt_communicator(function, *made) : result;
}
