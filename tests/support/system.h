/* The library's calls for shared memory, renamed as its allocator's are, so that they can fail. */
#ifndef TESTS_SYSTEM_H
#define TESTS_SYSTEM_H

/* Unless 0, the errno with which that call fails. */
extern _Thread_local int socket_fault, fallocate_fault, mmap_fault;

/* How many files that had a name this thread has reserved pages in. */
extern _Thread_local int named_segments;

#endif
