/* Both kinds of store into shared memory, and the choice between them. */
#include "../src/transport/shared/bypass.h"

#include <string.h>

#include "support/harness.h"

enum { LINE = 64, LONGEST = 9000, UNTOUCHED = 0x7f };

static void expect_copy(lw_bypass bypass, size_t offset, size_t bytes)
{
    static _Alignas(LINE) char from[LONGEST + LINE], to[LONGEST + 2 * LINE], right[sizeof to];
    for (size_t i = 0; i < sizeof from; i++)
        from[i] = (char)(i % 101);
    memset(to, UNTOUCHED, sizeof to);
    memset(right, UNTOUCHED, sizeof right);
    memcpy(right + offset, from + offset / 2, bytes);
    lw_copy_or_bypass(&bypass, to + offset, from + offset / 2, bytes);
    expect(memcmp(to, right, sizeof to) == 0, "%zu bytes at offset %zu are wrong", bytes, offset);
}

START_TEST(a_copy_writes_its_bytes_and_no_others)
{
    const size_t sizes[] = {0, 1, 63, 64, 65, 127, 1023, 1024, 1217, 4096, LONGEST};
    for (int state = 0; state < 4; state++) {
        const lw_bypass_choice choice = {.in_use = state % 2, .interval = state >= 2};
        const lw_bypass bypass = {{choice, choice}};
        trying("bypassing %d, with%s a trial", choice.in_use, choice.interval ? "out" : "");
        for (size_t offset = 0; offset < LINE; offset++)
            for (int i = 0; i < LENGTH(sizes); i++)
                expect_copy(bypass, offset, sizes[i]);
    }
}
END_TEST

/* Times for the cached copy, where the other takes 100. */
enum { SAME_DIE = 60, A_LITTLE_SLOWER = 150, OTHER_DIE = 450 };

static lw_bypass_choice after_trials(lw_bypass_choice choice, int trials, uint64_t cached)
{
    for (int i = 0; i < trials; i++)
        lw_learn_from_trial(&choice, true, 100, cached);
    return choice;
}

START_TEST(the_choice_follows_two_clear_trials_in_a_row)
{
    const lw_bypass_choice near = after_trials((lw_bypass_choice){0}, 20, SAME_DIE);
    const lw_bypass_choice far = after_trials(near, 20, OTHER_DIE);
    expect(!near.in_use && far.in_use, "the quicker way is not chosen");
    expect(near.interval == 127 && far.interval == 127, "trials stay frequent");
    expect(!after_trials(near, 20, A_LITTLE_SLOWER).in_use, "a small gain is enough to start");
    expect(!after_trials(far, 2, A_LITTLE_SLOWER).in_use, "a small gain is enough to go on");

    const lw_bypass_choice interrupted = after_trials(near, 1, OTHER_DIE);
    expect(!interrupted.in_use && interrupted.interval == 0, "one trial is not checked at once");
    expect(after_trials(interrupted, 1, OTHER_DIE).in_use, "two trials change nothing");
    expect(!after_trials(after_trials(interrupted, 1, SAME_DIE), 1, OTHER_DIE).in_use,
           "trials that are not in a row change the choice");
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_copy_writes_its_bytes_and_no_others,
      the_choice_follows_two_clear_trials_in_a_row)
