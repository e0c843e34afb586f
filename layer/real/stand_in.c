/* A communicator keeps its stand-in for as long as a call or a window holds that. A thread may let
 * go of it while another begins a call, so the members agree on whether all of them still have one.
 */
#include "real/stand_in.h"

#include "base/figures.h"
#include "comm/errhandlers.h"
#include "real/meeting.h"
#include "real_mpi.h"

#include <stdlib.h>

struct stand_in {
    MPI_Comm comm;
    communicator *owner; /* held */
    int holders;         /* under communicator_mutex */
};

static stand_in *hold_existing(communicator_extras *extras)
{
    lock(&communicator_mutex);
    stand_in *s = extras->stand_in;
    if (s)
        s->holders++;
    unlock(&communicator_mutex);
    return s;
}

void release_stand_in(stand_in *s)
{
    if (!s)
        return;
    lock(&communicator_mutex);
    const bool is_last = --s->holders == 0;
    if (is_last && s->owner->extras->stand_in == s)
        s->owner->extras->stand_in = NULL;
    unlock(&communicator_mutex);
    if (!is_last)
        return;
    real_Comm_free(&s->comm);
    release_communicator(s->owner);
    free(s);
}

/* Unlike a dup, a split runs none of the program's copy callbacks. */
static int make_stand_in(communicator *owner, stand_in **out)
{
    stand_in *s = malloc(sizeof *s);
    if (!s)
        return refuse_for_memory();
    const int result = owner->real ? from_mpi(real_Comm_split(owner->handle, 0, 0, &s->comm))
                                   : lwgrp_comm_to_mpicomm(&owner->group, &s->comm);
    if (result != MPI_SUCCESS) {
        free(s);
        return result;
    }
    real_Comm_set_errhandler(s->comm, MPI_ERRORS_RETURN);
    hold_communicator(owner);
    s->owner = owner;
    s->holders = 1;
    lock(&communicator_mutex);
    *out = owner->extras->stand_in = s;
    unlock(&communicator_mutex);
    return MPI_SUCCESS;
}

/* All members have come when this returns. */
static int find_stand_in(communicator *owner, const char *function, stand_in **out)
{
    communicator_extras *extras = NULL;
    int result = find_extras(owner, &extras);
    if (result != MPI_SUCCESS)
        return result;
    *out = hold_existing(extras);
    int64_t all_have_one = *out != NULL;
    result = agree_on(owner, &all_have_one, 1);
    if (result == MPI_SUCCESS && *out && all_have_one)
        return MPI_SUCCESS;
    release_stand_in(*out);
    *out = NULL;
    if (result == MPI_SUCCESS && !owner->real)
        count_stand_in(function);
    return result == MPI_SUCCESS ? make_stand_in(owner, out) : result;
}

int borrow(loan *l, const char *function, MPI_Comm comm, purpose_of_loan purpose)
{
    *l = (loan){function, comm, NULL, job_has_meetings};
    communicator *owner =
        is_light_comm(comm) || purpose == FOR_FILE ? find_communicator(comm) : NULL;
    if (!owner && is_light_comm(comm))
        return raise_for_freed(function);
    if (!owner) {
        l->have_all_met = purpose == FOR_OTHER_JOB ? meet_on_comm(comm) : meet_on(comm);
        return MPI_SUCCESS;
    }
    const int result = find_stand_in(owner, function, &l->held);
    if (l->held)
        l->comm = l->held->comm;
    return conclude(owner, function, result);
}

int end_loan_for_file(const loan *l, int result)
{
    release_stand_in(l->held);
    return result;
}

int end_loan(const loan *l, int result)
{
    if (!l->held)
        return result;
    /* The program's handle keeps the record, and its error handler may not return. */
    communicator *owner = l->held->owner;
    release_stand_in(l->held);
    return conclude(owner, l->function, from_mpi(result));
}

int end_loan_for_communicator(const loan *l, int result, const MPI_Comm *made)
{
    MPI_Errhandler errhandler = MPI_ERRHANDLER_NULL;
    if (l->held && result == MPI_SUCCESS && *made != MPI_COMM_NULL &&
        share_errhandler(l->held->owner, &errhandler) == MPI_SUCCESS) {
        real_Comm_set_errhandler(*made, errhandler);
        unshare_errhandler(errhandler);
    }
    return end_loan(l, result);
}
