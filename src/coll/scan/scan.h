/* The algorithms of scan, exscan and double exscan, besides lw_gathered(). */
#ifndef LW_COLL_SCAN_SCAN_H
#define LW_COLL_SCAN_SCAN_H

#include "coll/pattern/reduction.h"

lw_reduce_algorithm lw_scan_recursive, lw_scan_linear;

/* For inclusive scans from the left only. */
lw_reduce_algorithm lw_scan_tree;

/* The bytes of a segment in the quickest pipeline. */
size_t lw_scan_segment(int size, size_t bytes);

#endif
