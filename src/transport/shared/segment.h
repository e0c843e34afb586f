/* The shared memory of one family on one node.
 *
 * It is a file that never has a name, so nothing is left behind, however its processes end. The
 * node's leader makes the file, and passes it to a socket of each other member. Those sockets are
 * in Linux's abstract name space, which has no files either. An MPI window will not do, because its
 * free waits for the other members.
 *
 * The functions that return an int give 0 or an errno.
 */
#ifndef LW_TRANSPORT_SHARED_SEGMENT_H
#define LW_TRANSPORT_SHARED_SEGMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a member tells the others. */
typedef struct {
    uint64_t
        bits[2]; /* of the leader, its file's inode and device; of another, its socket's name */
} lw_segment_name;

/* A member's hold on a segment that it has not mapped yet. Each is a descriptor, or -1. */
typedef struct {
    int file, socket;
} lw_segment;

#define LW_NO_SEGMENT ((lw_segment){-1, -1})

/* The leader makes an empty file, and each other member a socket. */
int lw_segment_create(lw_segment *segment, lw_segment_name *name);
int lw_segment_listen(lw_segment *segment, lw_segment_name *name);

/* The leader sends its file to a member, which takes it once it knows that. Neither waits. */
int lw_segment_send(const lw_segment *segment, const lw_segment_name *member);
int lw_segment_take(lw_segment *segment, const lw_segment_name *leader);

/* Map a segment of `parts` equal parts, and reserve the last `reserved` bytes of part `own`.
 * Touching pages that some member has reserved cannot raise SIGBUS. */
int lw_segment_map(const lw_segment *segment, size_t part_bytes, size_t reserved, int parts,
                   int own, char **memory);

/* Reserve more pages of a segment that is mapped. Returns false if the system has none. */
bool lw_segment_reserve(void *memory, size_t bytes);

/* The memory stays until the last member has unmapped it or died. */
void lw_segment_close(lw_segment *segment);
void lw_segment_unmap(char *memory, size_t bytes);

#endif
