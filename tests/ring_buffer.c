/* The ring alone, between two threads. ThreadSanitizer checks it against C11's memory model, and
 * so for processors that reorder more than the one that runs the test.
 */
#include "../src/transport/shared/ring_buffer.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

enum { RECORDS = 30000 };

/* Sizes at each limit, and any in between. */
static size_t size_of(const lw_ring_end *ring, int record)
{
    uint64_t seed = mix(1, record);
    const size_t longest = lw_ring_longest(ring);
    const size_t sizes[] = {0,
                            LW_SLOT_BYTES,
                            LW_SLOT_BYTES + 1,
                            longest,
                            (size_t)draw(&seed, (int)longest),
                            (size_t)draw(&seed, LW_SLOT_BYTES)};
    return sizes[draw(&seed, LENGTH(sizes))];
}

static void *write_records(void *end)
{
    lw_ring_end *ring = end;
    for (int record = 0; record < RECORDS; record++) {
        const size_t bytes = size_of(ring, record);
        char *room = NULL;
        while (!(room = lw_ring_reserve(ring, bytes)))
            sched_yield();
        memset(room, record % 128, bytes);
        lw_ring_publish(ring, 1, bytes, (uint32_t)record);
    }
    return NULL;
}

static void read_records(lw_ring_end *ring)
{
    for (int record = 0; record < RECORDS; record++) {
        const size_t bytes = size_of(ring, record);
        while (!lw_ring_peek(ring))
            sched_yield();
        expect_eq(lw_ring_peek(ring), lw_header_of(1, bytes, (uint32_t)record));
        const char *data = lw_ring_data(ring, bytes);
        for (size_t i = 0; i < bytes; i++)
            expect(data[i] == record % 128, "byte %zu of record %d is wrong", i, record);
        lw_ring_finish(ring, bytes);
    }
    expect_eq(lw_ring_peek(ring), 0);
}

START_TEST(records_arrive_whole_and_in_order)
{
    const size_t sizes[] = {LW_SMALLEST_RING, LW_SMALLEST_RING + 5 * LW_LINE, 8256};
    for (int i = 0; i < LENGTH(sizes); i++) {
        trying("a ring of %zu bytes", sizes[i]);
        char *memory = memset(aligned_alloc(LW_LINE, sizes[i]), 0, sizes[i]);
        lw_ring_end writer = lw_ring_at(memory, sizes[i]);
        lw_ring_end reader = lw_ring_at(memory, sizes[i]);
        pthread_t thread;
        expect_eq(pthread_create(&thread, NULL, write_records, &writer), 0);
        read_records(&reader);
        expect_eq(pthread_join(thread, NULL), 0);
        free(memory);
    }
}
END_TEST

SUITE(MPI_THREAD_FUNNELED, records_arrive_whole_and_in_order)
