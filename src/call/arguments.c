#include "call/arguments.h"

#include "data/accepted.h"
#include "data/known.h"

#include <lwgrp/settings.h>

#include <stdio.h>

bool lw_use_public_tag(lw_call *call)
{
    const int tag = LWGRP_MSG_TAG_0;
    call->task.whole.self.channel = tag;
    return (tag >= 0 && tag <= LW_MOST_PUBLIC_TAG) ||
           LW_REFUSE(call, MPI_ERR_TAG, "LWGRP_MSG_TAG_0 is %d, but must be from 0 to %d", tag,
                     LW_MOST_PUBLIC_TAG);
}

bool lw_check_comm(lw_call *call, MPI_Comm comm)
{
    lw_view *view = &call->task.whole;
    lw_error *error = &call->task.error;
    int inter = 0;
    if (!lw_ready_for(error, comm) ||
        !lw_mpi(error, MPI_Comm_test_inter(comm, &inter), "MPI_Comm_test_inter"))
        return false;
    view->comm = comm;
    view->wraps = true;
    if (inter)
        return LW_REFUSE(call, MPI_ERR_COMM, "comm is an intercommunicator");
    MPI_Comm_size(comm, &view->size);
    MPI_Comm_rank(comm, &view->rank);
    view->self.address = view->rank;
    return true;
}

static bool describe(lw_call *call, MPI_Datatype handle, lw_type *type)
{
    if (handle == MPI_DATATYPE_NULL)
        return LW_REFUSE(call, MPI_ERR_TYPE, "type is MPI_DATATYPE_NULL");
    return lw_describe_given(&call->task.error, handle, type) && lw_ok(call);
}

bool lw_check_other_type(lw_call *call, MPI_Datatype handle, lw_type *type)
{
    if (!describe(call, handle, type))
        return false;
    if (!call->request || !type->derived || type->dense)
        return true;
    MPI_Datatype *slot = lw_room_for_types(&call->task, 1);
    if (!slot || !lw_hold_type(&call->task.error, &type->handle))
        return false;
    *slot = type->handle;
    return true;
}

static bool check_other_pair(lw_call *call, lw_operator which, const lw_type *type)
{
    const lw_view *view = &call->task.whole;
    if (lw_mpi_accepts(&call->task.error,
                       (lw_loopback){view->comm, view->self.address, LWGRP_MSG_TAG_0}, which, type))
        return true;
    char name[MPI_MAX_OBJECT_NAME] = "a derived datatype";
    int length = 0;
    if (!type->derived)
        MPI_Type_get_name(type->handle, name, &length);
    return LW_REFUSE(call, MPI_ERR_OP,
                     "op is %s, which this MPI library does not take when type is %s",
                     lw_operator_name(which), name);
}

bool lw_check_other_fold(lw_call *call, MPI_Datatype type, MPI_Op op, lw_fold *fold,
                         lw_call_signature *signature)
{
    if (!describe(call, type, &fold->type))
        return false;
    fold->op = op;
    const lw_operator which = lw_builtin_operator(op);
    if (which < LW_OPERATORS) {
        lw_use_builtin_operator(fold, which, signature);
        return (fold->type.operators & 1 << which) || check_other_pair(call, which, &fold->type);
    }

    if (op == MPI_OP_NULL)
        return LW_REFUSE(call, MPI_ERR_OP, "op is MPI_OP_NULL");
    if (op == MPI_REPLACE || op == MPI_NO_OP)
        return LW_REFUSE(call, MPI_ERR_OP, "op is %s, which is for one-sided calls only",
                         op == MPI_REPLACE ? "MPI_REPLACE" : "MPI_NO_OP");
    int commutes = 0;
    if (!lw_mpi(&call->task.error, MPI_Op_commutative(op, &commutes), "MPI_Op_commutative"))
        return false;
    fold->kernel = NULL;
    fold->streams = false;
    fold->commutes = commutes;
    signature->operation = commutes ? LW_USER_COMMUTING : LW_USER_ORDERED;
    return true;
}

bool lw_refuse_count(lw_call *call, const char *name, int entry, MPI_Count count)
{
    char subscript[16] = "";
    if (entry >= 0)
        snprintf(subscript, sizeof subscript, "[%d]", entry);
    return LW_REFUSE(call, MPI_ERR_COUNT, "%s%s is %lld, %s", name, subscript, (long long)count,
                     count < 0 ? "but must not be negative"
                               : "which is more bytes than an address can span");
}

bool lw_check_ranks(lw_call *call, const char *count_name, int count, const char *name,
                    const int ranks[])
{
    const int size = call->task.whole.size;
    if (count <= 0)
        return count == 0 || LW_REFUSE(call, MPI_ERR_ARG, "%s is %d, but must not be negative",
                                       count_name, count);
    if (!lw_given(call, name, ranks))
        return false;
    for (int i = 0; i < count; i++)
        if (ranks[i] < 0 || ranks[i] >= size)
            return LW_REFUSE(call, MPI_ERR_RANK, "%s[%d] is %d, but must be from 0 to %d", name, i,
                             ranks[i], size - 1);
    return true;
}

bool lw_check_list(lw_call *call, const char *count_name, int count, const char *name,
                   const int ranks[], const lw_index *parent, lw_index *index)
{
    if (!lw_check_ranks(call, count_name, count, name, ranks))
        return false;
    if (count == 0)
        return true;
    lw_table *list = lw_new_list(&call->task.error, count, LW_VALUES_DIFFER);
    if (!list)
        return false;

    *index = (lw_index){.table = list, .stride = 1};
    for (int i = 0; i < count; i++)
        list->cells[i] = lw_index_address(parent, ranks[i]);
    const int repeated = lw_hash_list(list);
    if (repeated < 0)
        return true;
    lw_index_release(index);
    return LW_REFUSE(call, MPI_ERR_RANK, "%s[%d] is %d, which is repeated", name, repeated,
                     ranks[repeated]);
}

bool lw_check_bins(lw_call *call, int bins, int most)
{
    return (bins >= 0 && bins <= most) ||
           LW_REFUSE(call, MPI_ERR_ARG, "bins is %d, but must be from 0 to %d", bins, most);
}

void lw_report_bad_bin(lw_error *error, int bins, int bin)
{
    if (bin >= bins)
        lw_record(error, MPI_ERR_ARG, "bin is %d, but must be less than bins, which is %d", bin,
                  bins);
}
