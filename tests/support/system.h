/* The library's calls for shared memory, renamed as its allocator's are, so that they can fail. */
#ifndef TESTS_SYSTEM_H
#define TESTS_SYSTEM_H

#include <sys/types.h>

/* Unless 0, the errno with which that call fails. */
extern _Thread_local int shm_open_fault, fallocate_fault, mmap_fault;

/* The segment that this thread has opened last, and its permissions. */
extern _Thread_local char last_segment[64];
extern _Thread_local mode_t last_segment_mode;

#endif
