#include "real/choice.h"

#include "collective/blocks.h"
#include "real/meeting.h"
#include "real_mpi.h"
#include "topology/of_real.h"

rules chosen_rules;
unsigned contested_collectives;

void use_rules(const rules *chosen)
{
    chosen_rules = *chosen;
    contested_collectives = 0;
    for (placement place = 0; place < PLACEMENTS; place++)
        for (collective_name name = 0; name < COLLECTIVE_NAMES; name++)
            if (chosen->sizes[place][name] && (place != ON_NODE || node_size > 1))
                contested_collectives |= 1U << name;
}

static MPI_Count total_of(const void *counts, bool are_wide, int n)
{
    const blocks side = {.counts = counts, .shape = WITH_COUNTS, .has_wide_counts = are_wide};
    uint64_t total = 0;
    for (int i = 0; i < n; i++)
        total += (uint64_t)count_of_block(&side, i);
    return (MPI_Count)total;
}

/* Whoever runs the call reports a wrong count or datatype. */
bool rules_give_to_lwgrp(MPI_Comm comm, collective_name name, MPI_Count count, MPI_Datatype type,
                         const void *counts, bool are_wide)
{
    communicator *record = find_real(comm);
    if (!record)
        return false;
    size_set sizes = chosen_rules.sizes[placement_of(record)][name];
    if (sizes != 0 && sizes != ALL_SIZES) {
        MPI_Count each = 0;
        if (counts)
            count = total_of(counts, are_wide, size_of(record));
        if (count > 0 && type != MPI_DATATYPE_NULL)
            real_Type_size_x(type, &each);
        const uint64_t bytes = (uint64_t)count * (uint64_t)each;
        sizes &= size_class(counts ? bytes / (uint64_t)size_of(record) : bytes);
    }
    if (sizes != 0 && may_have_to_meet)
        pass_without_meeting(record);
    return sizes != 0;
}

bool is_ready_for_every_form(MPI_Comm comm)
{
    communicator *record = find_real(comm);
    if (record && learn_topology(record) != MPI_SUCCESS)
        stop_job("a collective", MPI_ERR_NO_MEM);
    return record;
}
