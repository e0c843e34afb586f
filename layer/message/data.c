#include "message/data.h"

#include "comm/real.h"
#include "real_mpi.h"

#include <limits.h>
#include <stdlib.h>

int measure_data(typed_data data, MPI_Count *bytes)
{
    MPI_Count size = 0;
    if (data.count < 0)
        return REFUSE(MPI_ERR_COUNT, "a count is %lld, but must not be negative",
                      (long long)data.count);
    if (data.count > 0 && data.type == MPI_DATATYPE_NULL)
        return REFUSE(MPI_ERR_TYPE, "a datatype is MPI_DATATYPE_NULL");
    const int result = data.count > 0 ? from_mpi(real_Type_size_x(data.type, &size)) : MPI_SUCCESS;
    if (__builtin_mul_overflow(size, data.count, bytes))
        return REFUSE(MPI_ERR_COUNT, "a count of %lld is too large", (long long)data.count);
    return result;
}

/* A message to oneself converts between layouts at every size. The program's messages on
 * MPI_COMM_SELF stay with MPI, so its group is free for this. Each call has a tag of its own, in
 * case threads copy at once. */
int copy_data(typed_data to, typed_data from)
{
    static atomic_uint copies;
    const int tag = has_threads() ? (int)(copies++ & INT_MAX) : 0;
    return lwgrp_comm_sendrecv(from.buf, from.count, from.type, 0, tag, to.buf, to.count, to.type,
                               0, tag, &self->group, MPI_STATUS_IGNORE);
}

int pack_data(typed_data from, typed_data *packed)
{
    *packed = (typed_data){NULL, 0, MPI_PACKED};
    int result = measure_data(from, &packed->count);
    if (result != MPI_SUCCESS)
        return result;
    packed->buf = malloc((size_t)packed->count + 1);
    result = packed->buf ? copy_data(*packed, from) : refuse_for_memory();
    if (result != MPI_SUCCESS) {
        free(packed->buf);
        packed->buf = NULL;
    }
    return result;
}
