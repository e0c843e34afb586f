/* Counts what the library sends and allocates, on this process. */
#ifndef BENCH_METER_H
#define BENCH_METER_H

enum { COUNTERS = 6 };
extern const char *const counter_names[COUNTERS];

struct usage {
    long long counters[COUNTERS]; /* what lwgrp_counter() has gained */
    long long messages, sent_bytes;
    long long heap_bytes, peak_heap_bytes; /* beyond what was held at the start */
    long long stack_bytes;                 /* at the deepest MPI send */
};

void meter_start(void);
struct usage meter_stop(void);

#endif
