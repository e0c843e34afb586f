#include "group/index.h"

lw_table lw_equal_channels;

int lw_index_rank(const lw_index *index, int size, int address)
{
    const int position = index->table ? lw_table_position(index->table, address) : address;
    const int64_t distance = (int64_t)position - index->first;
    const int64_t rank = distance / index->stride;
    const bool member = position >= 0 && distance % index->stride == 0 && rank >= 0 && rank < size;
    return member ? (int)rank : MPI_UNDEFINED;
}

lw_index lw_index_range(const lw_index *parent, int first, int stride)
{
    lw_table_hold(parent->table);
    return (lw_index){.table = parent->table,
                      .first = parent->first + first * parent->stride,
                      .stride = stride * parent->stride};
}

void lw_index_take_addresses(lw_index *index, lw_table *addresses)
{
    const lw_run_of_values *run = lw_only_run(addresses);
    index->table = run ? NULL : addresses;
    index->first = run ? run->first : 0;
    index->stride = run && addresses->size > 1 ? run->step : 1;
    if (run)
        lw_table_release(addresses);
}

void lw_index_take_channels(lw_index *index, lw_table *channels)
{
    const lw_run_of_values *run = lw_only_run(channels);
    const bool are_equal = run && run->step == 0;
    index->channels = are_equal ? &lw_equal_channels : channels;
    if (are_equal)
        lw_table_release(channels);
}

void lw_index_release(lw_index *index)
{
    lw_table_release(index->table);
    if (index->channels != &lw_equal_channels)
        lw_table_release(index->channels);
    *index = (lw_index){0};
}
