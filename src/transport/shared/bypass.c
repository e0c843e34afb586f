#include "transport/shared/bypass.h"

#include "transport/common/prefetching.h"
#include "transport/shared/ring_buffer.h"

/* Bypassing must win clearly, since the reader then has to go to memory. In a short write
 * the same difference shows less, beside the wait for the last store. An interrupt can spoil one
 * trial, so a change needs two in a row. */
void lw_learn_from_trial(lw_bypass_choice *choice, bool is_long, uint64_t bypassing,
                         uint64_t cached)
{
    enum { MOST_INTERVAL = 127 };
    const bool wins = 4 * cached > (is_long ? 7 : 5) * bypassing;
    const bool agrees = wins == choice->in_use;
    if (choice->doubted)
        choice->in_use = wins;
    choice->doubted = wins != choice->in_use;
    choice->writes = 0;
    if (!agrees)
        choice->interval = 0;
    else if (choice->interval < MOST_INTERVAL)
        choice->interval += choice->interval + 1;
}

#ifdef __x86_64__

#include <string.h>
#include <x86intrin.h>

enum { LEAST_SAMPLE = 512, LONG_WRITE = 8 << 10 };

static void copy_past_caches(char *to, const char *from, size_t bytes)
{
    const size_t to_a_line = -(uintptr_t)to % LW_LINE;
    size_t at = to_a_line < bytes ? to_a_line : bytes;
    memcpy(to, from, at);
    for (; bytes - at >= LW_LINE; at += LW_LINE) {
        __m128i line[LW_LINE / sizeof(__m128i)];
        memcpy(line, from + at, LW_LINE);
        for (size_t i = 0; i < sizeof line / sizeof *line; i++)
            _mm_stream_si128((__m128i *)(to + at) + i, line[i]);
    }
    memcpy(to + at, from + at, bytes - at);
    _mm_sfence(); /* a release store alone does not wait for non-temporal ones */
}

/* The time, once all earlier stores are complete. */
static uint64_t ticks(void)
{
    _mm_mfence();
    _mm_lfence();
    return __rdtsc();
}

/* Copy two samples, one in each way. */
static void hold_trial(lw_bypass_choice *choice, bool is_long, char *to, const char *from,
                       size_t sample)
{
    const uint64_t start = ticks();
    copy_past_caches(to, from, sample);
    const uint64_t middle = ticks();
    lw_prefetching_copy(to + sample, from + sample, sample);
    lw_learn_from_trial(choice, is_long, middle - start, ticks() - middle);
}

bool lw_copy_or_bypass(lw_bypass *bypass, char *to, const char *from, size_t bytes)
{
    const bool is_long = bytes >= LONG_WRITE;
    lw_bypass_choice *choice = &bypass->by_length[is_long];
    const size_t sample = bytes / 2 / LW_LINE * LW_LINE;
    size_t at = 0;
    if (sample >= LEAST_SAMPLE && ++choice->writes > choice->interval) {
        hold_trial(choice, is_long, to, from, sample);
        at = 2 * sample;
    }
    (choice->in_use ? copy_past_caches : lw_prefetching_copy)(to + at, from + at, bytes - at);
    return choice->in_use;
}

#else

bool lw_copy_or_bypass(lw_bypass *bypass, char *to, const char *from, size_t bytes)
{
    (void)bypass;
    lw_prefetching_copy(to, from, bytes);
    return false;
}

#endif
