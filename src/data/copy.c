#include "data/copy.h"

#include "base/lock.h"
#include "data/known.h"
#include "data/narrow.h"

#include <stdlib.h>

static lw_narrow narrow(lw_error *error, const lw_data *data)
{
    return data->type.dense ? lw_narrow_count(error, (MPI_Count)lw_bytes(data), MPI_PACKED)
                            : lw_narrow_count(error, data->count, data->type.handle);
}

/* The one copy that MPI has for every pair of layouts, at every size. */
static void send_to_self(lw_error *error, lw_loopback self, const lw_data *to, const lw_data *from)
{
    /* Two threads may have the same tag, as a grid's row and column do, and must not swap data. */
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    lw_narrow out = narrow(error, from);
    lw_narrow in = narrow(error, to);
    if (error->code == LWGRP_SUCCESS) {
        lw_lock(&mutex);
        lw_mpi_on_comm(error,
                       MPI_Sendrecv(from->buf, out.count, out.type, self.address, self.tag, to->buf,
                                    in.count, in.type, self.address, self.tag, self.comm,
                                    MPI_STATUS_IGNORE),
                       "MPI_Sendrecv");
        lw_unlock(&mutex);
    }
    lw_narrow_release(&out);
    lw_narrow_release(&in);
}

/* MPICH 4.0 can stop a few bytes early, and report success, on a resized type that has no holes.
 * Such a type's bytes lie in order, so this gives the place of the rest. */
static void *rest_of(lw_error *error, const lw_data *data, int position)
{
    const lw_type *type = &data->type;
    if (type->true_extent == (MPI_Aint)type->size &&
        (data->count == 1 || type->extent == type->true_extent))
        return lw_displace(data->buf, type->true_lb + position);
    lw_record(error, MPI_ERR_TYPE, "MPI has packed or unpacked only %d of a datatype's %zu bytes",
              position, lw_bytes(data));
    return NULL;
}

/* MPI_Pack may take a null MPI_BOTTOM for a missing buffer. So this describes such data from the
 * address of its first byte. */
static lw_narrow from_first_byte(lw_error *error, const lw_data *data)
{
    const int count = (int)data->count;
    const MPI_Aint back = -data->type.true_lb;
    lw_narrow n = {1, MPI_DATATYPE_NULL, false};
    n.made = lw_mpi(error, MPI_Type_create_hindexed(1, &count, &back, data->type.handle, &n.type),
                    "MPI_Type_create_hindexed");
    if (n.made)
        lw_mpi(error, MPI_Type_commit(&n.type), "MPI_Type_commit");
    return n;
}

static void pack_or_unpack(lw_error *error, lw_loopback self, const lw_data *to,
                           const lw_data *from)
{
    MPI_Comm comm = self.comm;
    const int bytes = (int)lw_bytes(from);
    const lw_data *typed = to->type.dense ? from : to;
    const bool is_absolute = typed->buf == MPI_BOTTOM;
    void *buf = is_absolute ? lw_displace(MPI_BOTTOM, typed->type.true_lb) : typed->buf;
    lw_narrow n = is_absolute ? from_first_byte(error, typed) : narrow(error, typed);
    int position = 0;
    if (error->code == LWGRP_SUCCESS && typed == from)
        lw_mpi_on_comm(error, MPI_Pack(buf, n.count, n.type, to->buf, bytes, &position, comm),
                       "MPI_Pack");
    else if (error->code == LWGRP_SUCCESS)
        lw_mpi_on_comm(error, MPI_Unpack(from->buf, bytes, &position, buf, n.count, n.type, comm),
                       "MPI_Unpack");
    lw_narrow_release(&n);
    if (position >= bytes || error->code != LWGRP_SUCCESS)
        return;
    const lw_data target = lw_packed(rest_of(error, to, position), (size_t)(bytes - position));
    const lw_data source = lw_packed(rest_of(error, from, position), (size_t)(bytes - position));
    send_to_self(error, self, &target, &source);
}

/* A message to oneself costs more than a second pass over data that stays in the caches. */
__attribute__((noinline)) static bool copy_through_packed(lw_error *error, lw_loopback self,
                                                          const lw_data *to, const lw_data *from)
{
    enum { ON_THE_STACK = 4 << 10, LONGEST = 32 << 10 };
    char room[ON_THE_STACK];
    const size_t bytes = lw_bytes(from);
    char *heap = bytes > ON_THE_STACK && bytes <= LONGEST ? malloc(bytes) : NULL;
    if (bytes > ON_THE_STACK && !heap)
        return false;
    const lw_data packed = lw_packed(heap ? heap : room, bytes);
    pack_or_unpack(error, self, &packed, from);
    pack_or_unpack(error, self, to, &packed);
    free(heap);
    return true;
}

__attribute__((noinline)) static bool copy_as_rows(lw_error *error, const lw_data *to,
                                                   const lw_data *from)
{
    lw_rows to_rows;
    lw_rows from_rows;
    if ((!to->type.dense && !lw_find_rows(error, to, &to_rows)) ||
        ((to->type.dense || !from->type.dense) && !lw_find_rows(error, from, &from_rows)))
        return error->code != LWGRP_SUCCESS;
    if (to->type.dense)
        lw_gather_rows(to->buf, lw_first_row(from), &from_rows, 0, lw_bytes(from));
    else if (from->type.dense)
        lw_scatter_rows(lw_first_row(to), &to_rows, 0, from->buf, lw_bytes(from));
    else
        lw_copy_rows(lw_first_row(to), &to_rows, lw_first_row(from), &from_rows, lw_bytes(from));
    return true;
}

void lw_copy_data(lw_error *error, lw_loopback self, const lw_data *to, const lw_data *from)
{
    const size_t bytes = lw_bytes(from);
    const bool is_own_copy = to->buf == from->buf && to->type.handle == from->type.handle;
    if (bytes == 0 || error->code != LWGRP_SUCCESS || is_own_copy || copy_as_rows(error, to, from))
        return;
    /* MPI_Pack is several times quicker on short data, but counts in ints. */
    if (bytes <= INT_MAX && (to->type.dense || from->type.dense))
        pack_or_unpack(error, self, to, from);
    else if (!copy_through_packed(error, self, to, from))
        send_to_self(error, self, to, from);
}

void lw_unpack_prefix(lw_error *error, lw_loopback self, const lw_data *to, const char *packed,
                      size_t bytes, char *spare)
{
    const size_t part = bytes % to->type.size;
    const lw_data whole = lw_elements(to->buf, &to->type, 0, (MPI_Count)(bytes / to->type.size));
    const lw_data from = lw_packed(packed, bytes - part);
    lw_copy_data(error, self, &whole, &from);
    if (part == 0)
        return;
    const lw_data last = lw_elements(to->buf, &to->type, whole.count, 1);
    const lw_data copy = lw_packed(spare, to->type.size);
    lw_copy_data(error, self, &copy, &last);
    memcpy(spare, packed + bytes - part, part);
    lw_copy_data(error, self, &last, &copy);
}
