/* The linker's --wrap routes the library's MPI sends and its allocations through here.
 *
 * The MPI library is not relinked, so its own traffic and memory are not counted, and its
 * collectives do not come this way. Nor does lwgrp's traffic through shared memory, which its own
 * counters show. While the meter is off, as it is in every run timed on a real clock, a wrapper
 * only tests a flag and passes the call on.
 */
#include "meter.h"

#include "support.h"

#include <lwgrp.h>

/* From <malloc.h>, which smpicc's macros do not let through. */
size_t malloc_usable_size(void *block);

static bool running;
static struct usage usage;
static const char *stack_top;

const char *const counter_names[COUNTERS] = {"shared.written", "shared.read",  "shared.read_far",
                                             "shared.records", "mpi.messages", "mpi.bytes"};

static void add_counters(int sign)
{
    for (int i = 0; i < COUNTERS; i++) {
        MPI_Count value = 0;
        lwgrp_counter(counter_names[i], &value);
        usage.counters[i] += sign * value;
    }
}

void meter_start(void)
{
    usage = (struct usage){0};
    add_counters(-1);
    stack_top = __builtin_frame_address(0);
    running = true;
}

struct usage meter_stop(void)
{
    running = false;
    add_counters(1);
    return usage;
}

__attribute__((cold, noinline)) static void count_message(int count, MPI_Datatype type,
                                                          int destination)
{
    if (destination == MPI_PROC_NULL)
        return;
    MPI_Count size;
    MPI_Type_size_x(type, &size);
    usage.messages++;
    usage.sent_bytes += count * size;
    const long long depth = stack_top - (const char *)__builtin_frame_address(0);
    if (depth > usage.stack_bytes)
        usage.stack_bytes = depth;
}

static void *count_allocation(void *block)
{
    usage.heap_bytes += (long long)malloc_usable_size(block);
    if (usage.heap_bytes > usage.peak_heap_bytes)
        usage.peak_heap_bytes = usage.heap_bytes;
    return block;
}

static void count_release(void *block)
{
    if (running)
        usage.heap_bytes -= (long long)malloc_usable_size(block);
}

/* Declare the original of a function, and begin the definition of its wrapper. */
#define WRAP(result, name, ...)        \
    result __real_##name(__VA_ARGS__); \
    result __wrap_##name(__VA_ARGS__); \
    result __wrap_##name(__VA_ARGS__)

#define COUNTED(allocation) (running ? count_allocation(allocation) : (allocation))

WRAP(int, MPI_Isend, const void *buf, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
     MPI_Request *request)
{
    if (running)
        count_message(count, type, to);
    return __real_MPI_Isend(buf, count, type, to, tag, comm, request);
}

WRAP(int, MPI_Issend, const void *buf, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
     MPI_Request *request)
{
    if (running)
        count_message(count, type, to);
    return __real_MPI_Issend(buf, count, type, to, tag, comm, request);
}

WRAP(int, MPI_Send, const void *buf, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    if (running)
        count_message(count, type, to);
    return __real_MPI_Send(buf, count, type, to, tag, comm);
}

WRAP(int, MPI_Sendrecv, const void *send, int count, MPI_Datatype type, int to, int tag, void *recv,
     int recv_count, MPI_Datatype recv_type, int from, int recv_tag, MPI_Comm comm,
     MPI_Status *status)
{
    if (running)
        count_message(count, type, to);
    return __real_MPI_Sendrecv(send, count, type, to, tag, recv, recv_count, recv_type, from,
                               recv_tag, comm, status);
}

WRAP(void *, malloc, size_t size)
{
    return COUNTED(__real_malloc(size));
}

WRAP(void *, calloc, size_t count, size_t size)
{
    return COUNTED(__real_calloc(count, size));
}

WRAP(void *, realloc, void *block, size_t size)
{
    count_release(block);
    return COUNTED(__real_realloc(block, size));
}

WRAP(void, free, void *block)
{
    count_release(block);
    __real_free(block);
}

#if SIMULATED
WRAP(void *, smpi_shared_malloc_intercept, size_t size, const char *file, int line)
{
    return COUNTED(__real_smpi_shared_malloc_intercept(size, file, line));
}

WRAP(void *, smpi_shared_calloc_intercept, size_t count, size_t size, const char *file, int line)
{
    return COUNTED(__real_smpi_shared_calloc_intercept(count, size, file, line));
}

WRAP(void *, smpi_shared_realloc_intercept, void *block, size_t size, const char *file, int line)
{
    count_release(block);
    return COUNTED(__real_smpi_shared_realloc_intercept(block, size, file, line));
}

WRAP(void, smpi_shared_free, void *block)
{
    count_release(block);
    __real_smpi_shared_free(block);
}
#endif
