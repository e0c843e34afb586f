/* Whether lwgrp or MPI runs a collective of a real communicator.
 *
 * The choice depends only on what all members share: the rules, the collective, its size in bytes,
 * and the placement of the members.
 */
#ifndef LAYER_REAL_CHOICE_H
#define LAYER_REAL_CHOICE_H

#include "real/meeting.h"
#include "real_mpi.h"

/* They give lwgrp nothing while the layer is not on. */
extern rules chosen_rules;

/* Bit n says that lwgrp may run some blocking collective with the name n. */
extern unsigned contested_collectives;

void use_rules(const rules *chosen);

/* Whoever runs the call reports a wrong count or datatype. A short collective takes so little time
 * that a further call to MPI would show. */
static inline uint64_t bytes_of(MPI_Count count, MPI_Datatype type)
{
    MPI_Count each = 0;
    if (type == MPI_DOUBLE || type == MPI_INT)
        return (uint64_t)count * (type == MPI_DOUBLE ? sizeof(double) : sizeof(int));
    if (count > 0 && type != MPI_DATATYPE_NULL)
        real_Type_size_x(type, &each);
    return (uint64_t)count * (uint64_t)each;
}

uint64_t mean_block(const void *counts, bool are_wide, int n, MPI_Datatype type);

/* The size of a call is that of `count` elements or, if there are `counts`, of their mean. Those
 * are of int, or of MPI_Count if `are_wide`. */
__attribute__((always_inline)) static inline bool goes_to_lwgrp(MPI_Comm comm, collective_name name,
                                                                MPI_Count count, MPI_Datatype type,
                                                                const void *counts, bool are_wide)
{
    communicator *record = contested_collectives >> name & 1 ? find_real(comm) : NULL;
    if (!record)
        return false;
    size_set sizes = chosen_rules.sizes[placement_of(record)][name];
    if (sizes != 0 && sizes != ALL_SIZES)
        sizes &= size_class(counts ? mean_block(counts, are_wide, size_of(record), type)
                                   : bytes_of(count, type));
    if (sizes != 0 && record->real->owes_circle)
        pass_without_meeting(record);
    return sizes != 0;
}

/* For the non-blocking, persistent and neighbourhood forms. It makes the record ready for them. */
bool is_ready_for_every_form(MPI_Comm comm);

static inline bool every_form_goes_to_lwgrp(MPI_Comm comm)
{
    return chosen_rules.has_every_form && is_ready_for_every_form(comm);
}

#endif
