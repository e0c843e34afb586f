/* The views of a hierarchy's two subgroups. */
#ifndef LW_LEVELS_VIEWS_H
#define LW_LEVELS_VIEWS_H

#include "group/hierarchy.h"

/* The caller's node or lane in a hierarchy that divides `whole`. The view may point to `index` and
 * to the hierarchy, so they must stay in place. */
lw_view lw_view_of_subgroup(const lw_view *whole, lw_hierarchy *hierarchy, lw_subgroup which,
                            lw_index *index);

#endif
