/* Cells and doorbells alone, between threads, for ThreadSanitizer as in ring_buffer.c. */
#include "transport/shared/doorbell.h"
#include "transport/shared/multicast.h"
#include "transport/shared/segment.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"
#include "transport/common/counters.h"

lw_counter_set lw_counters;

/* The cells here are in ordinary memory. */
bool lw_segment_reserve(void *memory, size_t bytes)
{
    return memory && bytes > 0;
}

enum { THREADS = 3, RING_BYTES = 2048, CELLS = 3, MESSAGES = 300, LONGEST = 4 * LW_CELL_BYTES };

static alignas(LW_LINE) char rings[THREADS][RING_BYTES];
static lw_cell cells[CELLS];

static void open_rings(lw_ring_end ends[THREADS])
{
    memset(rings, 0, sizeof rings);
    for (int i = 0; i < THREADS; i++)
        ends[i] = lw_ring_at(rings[i], RING_BYTES);
}

static void put(lw_ring_end *ring, const void *body, size_t bytes, int number)
{
    char *room = NULL;
    while (!(room = lw_ring_reserve(ring, bytes)))
        sched_yield();
    memcpy(room, body, bytes);
    lw_ring_publish(ring, 1, bytes, (uint32_t)number);
}

/* An even message is for all readers at once, and an odd one is written for each. */
static size_t size_of(int message)
{
    return 1 + mix(1, message) % (message % 2 ? LW_CELL_BYTES / 2 : LONGEST);
}

static void *read_parts(void *memory)
{
    lw_ring_end ring = lw_ring_at(memory, RING_BYTES);
    for (int message = 0; message < MESSAGES; message++) {
        lw_cell_part part;
        for (size_t got = 0; got < size_of(message); got += part.bytes) {
            while (!lw_ring_peek(&ring))
                sched_yield();
            memcpy(&part, lw_ring_data(&ring, sizeof part), sizeof part);
            const char *data = lw_data_in_cell(cells, &part);
            for (size_t i = 0; i < part.bytes; i++)
                expect(data[i] == message % 128, "message %d is wrong", message);
            lw_finish_in_cell(cells, &part);
            lw_ring_finish(&ring, sizeof part);
        }
    }
    return NULL;
}

static void write_for_all(lw_cell_pool *pool, lw_ring_end ends[], const char *data, size_t bytes)
{
    lw_multicast multicast = lw_multicast_of(data, bytes, THREADS, false, LW_ASKED_FOR);
    for (size_t streamed = 0; streamed < bytes; streamed += LW_CELL_BYTES) {
        for (int reader = 0; reader < THREADS; reader++) {
            lw_cell_part part;
            while (!lw_multicast_piece(pool, &multicast, streamed, &part))
                sched_yield();
            put(&ends[reader], &part, sizeof part, 0);
        }
    }
}

START_TEST(a_cell_is_written_again_only_after_all_its_readers_have_finished)
{
    static char data[LONGEST];
    lw_ring_end ends[THREADS];
    lw_cell_user users[THREADS] = {0};
    pthread_t threads[THREADS];
    lw_cell_pool pool = lw_cell_pool_at(cells, CELLS);
    open_rings(ends);
    for (int i = 0; i < THREADS; i++)
        expect_eq(pthread_create(&threads[i], NULL, read_parts, rings[i]), 0);
    for (int message = 0; message < MESSAGES; message++) {
        const size_t bytes = size_of(message);
        memset(data, message % 128, bytes);
        if (message % 2 == 0)
            write_for_all(&pool, ends, data, bytes);
        for (int reader = 0; message % 2 && reader < THREADS; reader++) {
            lw_cell_part part;
            char *room = NULL;
            while (!(room = lw_cell_room(&pool, &users[reader], bytes, LW_ASKED_FOR, &part)))
                sched_yield();
            memcpy(room, data, bytes);
            put(&ends[reader], &part, sizeof part, 0);
        }
    }
    for (int i = 0; i < THREADS; i++)
        expect_eq(pthread_join(threads[i], NULL), 0);
}
END_TEST

START_TEST(users_whose_readers_have_stopped_leave_cells_for_the_others)
{
    enum { MANY = 32 };
    lw_cell *many = memset(aligned_alloc(LW_LINE, MANY * sizeof *many), 0, MANY * sizeof *many);
    lw_cell_pool pool = lw_cell_pool_at(many, MANY);
    lw_cell_user users[2 * MANY] = {0};
    lw_cell_part part;
    for (lw_cell_user *user = users; user < users + MANY; user++) {
        while (lw_cell_room(&pool, user, LW_CELL_BYTES, LW_UNASKED, &part))
            continue;
        expect(user->held <= LW_CELLS_OF_A_USER, "one user holds %u cells", user->held);
    }
    expect_eq(pool.free, MANY / 4);
    expect(lw_cell_room(&pool, &users[MANY], 1, LW_ASKED_FOR, &part), "the reserve is not used");
    free(many);
}
END_TEST

/* The writers' buttons are in different words, among many that are never pressed. */
enum { SPACING = 50, WRITERS = THREADS * SPACING, RECORDS = 3000 };
static atomic_ullong words[WRITERS / LW_BUTTONS_A_WORD + 1];

static void *write_and_press(void *memory)
{
    lw_ring_end ring = lw_ring_at(memory, RING_BYTES);
    const int thread = (int)((char(*)[RING_BYTES])memory - rings);
    for (int record = 0; record < RECORDS; record++) {
        put(&ring, &record, sizeof record, record);
        lw_press(lw_button_of(words, thread * SPACING));
        if (mix((uint64_t)thread, record) % 8 == 0)
            sched_yield();
    }
    return NULL;
}

static bool has_record(const lw_ring_end ends[], int writer)
{
    return writer % SPACING == 0 && lw_ring_peek(&ends[writer / SPACING]);
}

/* Returns how many records it has read. It clears a bit as soon as its ring is empty. */
static int look(lw_doorbell *bell, lw_ring_end ends[])
{
    int read = 0;
    for (int first = 0; first < WRITERS; first += LW_BUTTONS_A_WORD) {
        for (uint64_t rung = lw_who_has_rung(bell, first); rung != 0; rung &= rung - 1) {
            const int writer = first + __builtin_ctzll(rung);
            if (!has_record(ends, writer))
                continue;
            lw_ring_end *ring = &ends[writer / SPACING];
            expect_eq(lw_header_number(lw_ring_peek(ring)), ring->slots_used);
            lw_ring_finish(ring, sizeof(int));
            read++;
        }
    }
    lw_move_watch(bell, has_record(ends, bell->watched), !has_record(ends, lw_next_watched(bell)));
    return read;
}

START_TEST(a_reader_that_follows_its_doorbell_misses_no_record)
{
    lw_ring_end ends[THREADS];
    pthread_t threads[THREADS];
    lw_doorbell bell = {.words = words, .writers = WRITERS};
    open_rings(ends);
    for (int i = 0; i < THREADS; i++)
        expect_eq(pthread_create(&threads[i], NULL, write_and_press, rings[i]), 0);
    for (int left = THREADS * RECORDS; left > 0; left -= look(&bell, ends))
        if (bell.watched == 0)
            sched_yield();
    for (int i = 0; i < THREADS; i++)
        expect_eq(pthread_join(threads[i], NULL), 0);
    for (int i = 0; i < WRITERS; i++)
        expect_eq(look(&bell, ends), 0);
    for (int i = 0; i < LENGTH(words); i++)
        expect_eq(words[i], 0);
}
END_TEST

SUITE(MPI_THREAD_FUNNELED, a_cell_is_written_again_only_after_all_its_readers_have_finished,
      users_whose_readers_have_stopped_leave_cells_for_the_others,
      a_reader_that_follows_its_doorbell_misses_no_record)
