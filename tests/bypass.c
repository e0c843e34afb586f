/* Both kinds of store into a ring, whichever of them is the quicker on this machine. */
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
    lw_copy_into_ring(&bypass, to + offset, from + offset / 2, bytes);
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

SUITE(MPI_THREAD_SINGLE, a_copy_writes_its_bytes_and_no_others)
