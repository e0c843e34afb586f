#include "real/meeting.h"

#include "comm/members.h"
#include "real_mpi.h"
#include "request/progress.h"

/* An attribute of each real communicator says how many barriers a meeting on it takes. */
static int barriers_keyval;

int prepare_meetings(void)
{
    return from_mpi(real_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN,
                                            &barriers_keyval, NULL));
}

/* Frees the group. */
static bool is_within_world(MPI_Group group)
{
    MPI_Group outside = MPI_GROUP_EMPTY;
    int size = 0;
    real_Group_difference(group, world_members, &outside);
    real_Group_size(outside, &size);
    if (size > 0)
        real_Group_free(&outside);
    real_Group_free(&group);
    return size == 0;
}

/* A barrier on an intercommunicator waits only for the other side. After a second one, a member
 * knows that its own side has come too. */
static intptr_t count_barriers(MPI_Comm comm)
{
    MPI_Group group = MPI_GROUP_NULL;
    int is_inter = 0;
    real_Comm_test_inter(comm, &is_inter);
    real_Comm_group(comm, &group);
    if (!is_within_world(group))
        return 0;
    if (!is_inter)
        return 1;
    real_Comm_remote_group(comm, &group);
    return is_within_world(group) ? 2 : 0;
}

static intptr_t barriers_for(MPI_Comm comm)
{
    void *value = NULL;
    int is_known = 0;
    if (!serves_caller() || comm == MPI_COMM_NULL ||
        real_Comm_get_attr(comm, barriers_keyval, &value, &is_known) != MPI_SUCCESS)
        return 0;
    if (!is_known) {
        value = (void *)count_barriers(comm);
        real_Comm_set_attr(comm, barriers_keyval, value);
    }
    return (intptr_t)value;
}

bool can_meet_on(MPI_Comm comm)
{
    return barriers_for(comm) > 0;
}

void meet_on(MPI_Comm comm)
{
    for (intptr_t left = barriers_for(comm); left > 0; left--) {
        MPI_Request request = MPI_REQUEST_NULL;
        if (real_Ibarrier(comm, &request) == MPI_SUCCESS)
            wait_for_real(&request, MPI_STATUS_IGNORE);
    }
}
