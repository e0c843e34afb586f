#include "groups.h"

#include <pthread.h>
#include <string.h>

_Static_assert(sizeof(lwf_comm) == 8 * sizeof(int64_t), "TYPE(lwgrp_comm) is too small");

lw_handles lwf_groups;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void lwf_refuse_group(lwf_call *call, const char *name, const lwgrp_comm *comm)
{
    /* Its communicator may be gone too, so the error cannot be raised there. */
    static const lwgrp_comm null_group;
    if (call->comm == comm)
        call->comm = &null_group;
    lwf_refuse(call, MPI_ERR_COMM,
               "%s is a group that has been freed through another variable; assignment does not "
               "make a second handle, but lwgrp_comm_copy does",
               name);
}

static void give_up_number(uintptr_t *number)
{
    pthread_mutex_lock(&mutex);
    if (*number)
        lw_remove_handle(&lwf_groups, *number);
    pthread_mutex_unlock(&mutex);
    *number = 0;
}

static void give_back_group(lwf_copy *copy)
{
    lwf_group *out = copy->original;
    memcpy(&out->number, copy->data, sizeof out->number);
    if (!out->handle.comm.group)
        give_up_number(&out->number);
    copy->give_back = NULL;
}

void lwf_expect_group(lwf_call *call, lwgrp_comm *out)
{
    uintptr_t *number = lwf_convert(call, 1, sizeof *number, out, give_back_group);
    if (!number)
        return;
    pthread_mutex_lock(&mutex);
    *number = lw_add_handle(&lwf_groups, &lwf_groups);
    pthread_mutex_unlock(&mutex);
    if (!*number)
        lwf_refuse(call, MPI_ERR_NO_MEM, "out of memory, or %d groups are alive", LW_MOST_HANDLES);
}

void lwf_forget_group(lwf_call *call, const char *name, lwgrp_comm *comm)
{
    lwf_check_group(call, name, comm);
    if (comm->group && !call->refused)
        give_up_number(&((lwf_group *)comm)->number);
}

bool lwf_same_group(const lwgrp_comm *a, const lwgrp_comm *b)
{
    return a->group == b->group &&
           (((const lwf_group *)a)->number == ((const lwf_group *)b)->number ||
            !(lwf_is_freed(a) || lwf_is_freed(b)));
}
