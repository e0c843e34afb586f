/* What the library's counters gain between two moments. */
#ifndef TESTS_COUNTS_H
#define TESTS_COUNTS_H

typedef struct {
    long long written, read, read_far, records, messages, bytes;
} Counts;

/* The calling process's totals, and what they have gained since. */
Counts counts_now(void);
Counts counts_since(Counts earlier);

/* Each count's sum over the job, and its greatest value. Collective. */
Counts total_of(Counts own);
Counts most_of(Counts own);

#endif
