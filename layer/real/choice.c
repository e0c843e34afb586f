#include "real/choice.h"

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

uint64_t mean_block(const void *counts, bool are_wide, int n, MPI_Datatype type)
{
    uint64_t total = 0;
    for (int i = 0; i < n; i++)
        total += (uint64_t)(are_wide ? ((const MPI_Count *)counts)[i] : ((const int *)counts)[i]);
    return bytes_of((MPI_Count)total, type) / (uint64_t)n;
}

bool is_ready_for_every_form(MPI_Comm comm)
{
    communicator *record = find_real(comm);
    if (record && learn_topology(record) != MPI_SUCCESS)
        stop_job("a collective", MPI_ERR_NO_MEM);
    return record;
}
