#include "message/message.h"

#include "base/references.h"
#include "comm/members.h"

int largest_tag;

int check_tag(int tag)
{
    return tag >= 0 ? check_largest_tag(tag)
                    : REFUSE(MPI_ERR_TAG, "tag is %d, but must not be negative", tag);
}

int check_message(const communicator *comm, const message *m)
{
    const bool receives = m->mode == RECEIVE;
    MPI_Count bytes = 0;
    int result = measure_data(m->data, &bytes);
    if (result == MPI_SUCCESS && !(receives && m->tag == MPI_ANY_TAG))
        result = check_tag(m->tag);
    if (result == MPI_SUCCESS && m->rank != MPI_PROC_NULL &&
        !(receives && m->rank == MPI_ANY_SOURCE))
        result = check_rank(comm, receives ? "source" : "dest", m->rank);
    return result;
}

int keep_message(const communicator *comm, const message *m, message *kept)
{
    int result = check_message(comm, m);
    if (result == MPI_SUCCESS && (result = hold_datatype(m->data.type)) == MPI_SUCCESS)
        *kept = *m;
    return result;
}

void forget_message(message *kept)
{
    if (kept->data.type != MPI_DATATYPE_NULL)
        release_datatype(&kept->data.type);
}
