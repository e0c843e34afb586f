/* The library's calls for shared memory, renamed as its allocator's are, so that they can fail. */
#ifndef TESTS_SYSTEM_H
#define TESTS_SYSTEM_H

#include <stdbool.h>

/* Unless 0, the errno with which that call fails. */
extern _Thread_local int socket_fault, fallocate_fault, mmap_fault, madvise_fault;

/* Whether the process seems to have CPUs outside its NUMA node. */
extern _Thread_local bool pretend_unbound;

/* How many files that had a name this thread has reserved pages in. */
extern _Thread_local int named_segments;

/* How often this thread has tried to pull, and how often the system itself has refused. */
extern _Thread_local int pulls, refused_pulls;

/* Unless 0, the errno with which pulls fail after the next `good_pulls`, or else COPIES_HALF. */
enum { COPIES_HALF = -1 };
extern _Thread_local int pull_fault, good_pulls;

/* Unless 0, what the library takes for the number of this process. */
extern _Thread_local int pretend_pid;

#endif
