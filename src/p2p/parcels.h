/* The one heap block in which a sparse exchange hands over its parcels: the array, then the data.
 */
#ifndef LW_P2P_PARCELS_H
#define LW_P2P_PARCELS_H

#include "data/type.h"

#include <lwgrp/sparse.h>

/* A copy of n > 0 parcels, whose ranks and counts are set, with room for their data. Holes in the
 * data are zero. `lb` is the type's lower bound. NULL after an error. */
lwgrp_parcel *lw_parcels_new(lw_error *error, int n, const lwgrp_parcel parcels[],
                             const lw_type *type, MPI_Aint lb);

/* It ignores NULL. */
void lw_parcels_free(lwgrp_parcel *parcels);

#endif
