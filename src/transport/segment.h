/* The POSIX shared memory of one family on one node.
 *
 * An MPI window will not do, because its free waits for the other members. The functions that
 * return an int give 0 or an errno.
 */
#ifndef LW_TRANSPORT_SEGMENT_H
#define LW_TRANSPORT_SEGMENT_H

#include <stddef.h>

typedef struct {
    char text[40];
} lw_segment_name;

/* Make an empty segment that only this user can open, under a new random name. */
int lw_segment_create(lw_segment_name *name);

/* Map a segment of `parts` equal parts, and reserve the pages of part `own`. Once each member has
 * reserved its part, touching the memory cannot raise SIGBUS. */
int lw_segment_map(const lw_segment_name *name, size_t part_bytes, int parts, int own,
                   char **memory);

/* Remove the name. The memory stays until the last member has unmapped it or died. */
void lw_segment_unlink(const lw_segment_name *name);

void lw_segment_unmap(char *memory, size_t bytes);

#endif
