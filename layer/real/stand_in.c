#include "real/stand_in.h"

#include "base/references.h"
#include "base/report.h"
#include "comm/errhandlers.h"
#include "comm/ids.h"
#include "message/message.h"
#include "real/companions.h"
#include "real/meeting.h"
#include "real_mpi.h"

static int meet_members(MPI_Comm comm)
{
    if (is_served(comm))
        return lwgrp_comm_barrier(&find_communicator(comm)->group);
    meet_on(comm);
    return MPI_SUCCESS;
}

/* For an error that MPI has not raised. */
static int raise_on_handle(MPI_Comm comm, const char *function, int result)
{
    if (is_served(comm))
        return raise_on(find_communicator(comm), function, result);
    real_Comm_call_errhandler(comm, result);
    return result;
}

int open_stand_in(stand_in *s, const char *function, MPI_Comm comm, companionship wanted)
{
    *s = (stand_in){function, comm, is_light_comm(comm) ? find_communicator(comm) : NULL, NULL};
    if (is_light_comm(comm) && !s->light)
        return raise_for_freed(function);
    int result = wanted == WITH_COMPANION ? make_companion(comm, &s->companion) : MPI_SUCCESS;
    if (result == MPI_SUCCESS)
        result = s->light ? lwgrp_comm_to_mpicomm(&s->light->group, &s->comm) : meet_members(comm);
    if (result != MPI_SUCCESS) {
        free_companion(s->companion);
        return raise_on_handle(comm, function, result);
    }
    if (s->light) {
        real_Comm_set_errhandler(s->comm, MPI_ERRORS_RETURN);
        count_stand_in(function);
    }
    depth_in_mpi++;
    return MPI_SUCCESS;
}

/* Windows, files and intercommunicators outlive the communicators that they were made from. */
static void dismiss(stand_in *s, int result)
{
    if (s->light && s->comm != MPI_COMM_NULL)
        real_Comm_free(&s->comm);
    depth_in_mpi--;
    if (result != MPI_SUCCESS)
        free_companion(s->companion);
}

static int conclude_for(const stand_in *s, int result)
{
    return s->light ? conclude(s->light, s->function, from_mpi(result)) : result;
}

int close_for_window(stand_in *s, int result, const MPI_Win *window)
{
    /* MPICH names a window by its parent's context, so the parent must outlive it. */
    if (s->light && result == MPI_SUCCESS) {
        result = keep_for_window(s->comm, *window);
        s->comm = MPI_COMM_NULL;
    }
    dismiss(s, result);
    return conclude_for(s, result == MPI_SUCCESS ? give_to_window(s->companion, *window) : result);
}

/* The errors of MPI_File_open go to the handler of MPI_FILE_NULL, so MPI has raised them. */
int close_for_file(stand_in *s, int result, const MPI_File *file)
{
    dismiss(s, result);
    return result == MPI_SUCCESS ? give_to_file(s->companion, *file) : result;
}

int close_for_communicator(stand_in *s, int result, const MPI_Comm *made)
{
    MPI_Errhandler errhandler = MPI_ERRHANDLER_NULL;
    dismiss(s, result);
    if (s->light && result == MPI_SUCCESS && *made != MPI_COMM_NULL &&
        light_get_errhandler(s->light, &errhandler) == MPI_SUCCESS) {
        real_Comm_set_errhandler(*made, errhandler);
        release_errhandler(&errhandler);
    }
    return conclude_for(s, result);
}

/* A real communicator of the two leaders, with the lower rank first. In making it, they meet. */
static int join_leaders(const communicator *peer, int *remote_leader, int tag, MPI_Comm *pair)
{
    const int own = rank_in(peer);
    const bool is_first = own < *remote_leader;
    const int ranks[2] = {is_first ? own : *remote_leader, is_first ? *remote_leader : own};
    lwgrp_comm leaders;
    int result = check_tag(tag);
    if (result == MPI_SUCCESS)
        result = lwgrp_comm_incl(&peer->group, 2, ranks, id_for_leaders(tag), &leaders);
    if (result != MPI_SUCCESS)
        return result;
    result = lwgrp_comm_to_mpicomm(&leaders, pair);
    lwgrp_comm_free(&leaders);
    *remote_leader = is_first ? 1 : 0;
    return result;
}

/* A process blocks in MPI only when both sides have come: each side meets, then the leaders do, and
 * then each side again. Only the leaders may read `peer`. */
int create_intercommunicator(const char *function, MPI_Comm local, int local_leader, MPI_Comm peer,
                             int remote_leader, int tag, MPI_Comm *made)
{
    stand_in s;
    int result = open_stand_in(&s, function, local, WITHOUT_COMPANION);
    if (result != MPI_SUCCESS)
        return result;
    int rank = MPI_UNDEFINED;
    MPI_Comm pair = MPI_COMM_NULL;
    depth_in_mpi--;
    if (s.comm != MPI_COMM_NULL)
        real_Comm_rank(s.comm, &rank);
    if (rank == local_leader && is_served(peer))
        result = find_communicator(peer)
                     ? join_leaders(find_communicator(peer), &remote_leader, tag, &pair)
                     : REFUSE(MPI_ERR_COMM, "peer_comm has been freed");
    if (result == MPI_SUCCESS)
        result = meet_members(local);
    depth_in_mpi++;
    if (result != MPI_SUCCESS) {
        dismiss(&s, result);
        return raise_on_handle(local, function, result);
    }

    const bool is_replaced = pair != MPI_COMM_NULL || is_light_comm(peer);
    result = real_Intercomm_create(s.comm, local_leader, is_replaced ? pair : peer, remote_leader,
                                   tag, made);
    if (pair != MPI_COMM_NULL)
        real_Comm_free(&pair);
    return close_for_communicator(&s, result, made);
}
