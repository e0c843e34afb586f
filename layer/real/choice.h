/* Whether lwgrp or MPI runs a collective of a real communicator.
 *
 * The choice depends only on what all members share: the rules, the collective, its size in bytes,
 * and the placement of the members.
 */
#ifndef LAYER_REAL_CHOICE_H
#define LAYER_REAL_CHOICE_H

#include "comm/real.h"

/* They give lwgrp nothing while the layer is not on. */
extern rules chosen_rules;

/* Bit n says that lwgrp may run some blocking collective with the name n. */
extern unsigned contested_collectives;

void use_rules(const rules *chosen);

/* The size of a call is that of `count` elements or, if there are `counts`, of their mean. Those
 * are of int, or of MPI_Count if `are_wide`. */
bool rules_give_to_lwgrp(MPI_Comm comm, collective_name name, MPI_Count count, MPI_Datatype type,
                         const void *counts, bool are_wide);

static inline bool goes_to_lwgrp(MPI_Comm comm, collective_name name, MPI_Count count,
                                 MPI_Datatype type, const void *counts, bool are_wide)
{
    return (contested_collectives >> name & 1) &&
           rules_give_to_lwgrp(comm, name, count, type, counts, are_wide);
}

/* For the non-blocking, persistent and neighbourhood forms. It makes the record ready for them. */
bool is_ready_for_every_form(MPI_Comm comm);

static inline bool every_form_goes_to_lwgrp(MPI_Comm comm)
{
    return chosen_rules.has_every_form && is_ready_for_every_form(comm);
}

#endif
