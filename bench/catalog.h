/* The calls and algorithms on offer, and which of them a comma-separated list selects. */
#ifndef BENCH_CATALOG_H
#define BENCH_CATALOG_H

#include "call.h"

enum { FAMILIES = 12 };
extern const struct family *const families[FAMILIES];
extern const char *const timing_names[TIMINGS];

bool listed(const char *list, const char *word);
bool call_selected(const char *list, const struct family *family, const struct call *call);
bool algorithm_selected(const char *list, const char *algorithm);

/* "auto" for index 0, then the algorithms that the library can force, then NULL. */
const char *algorithm_of(const struct call *call, int index);

/* Make @p algorithm the library's choice for @p call. */
void force_algorithm(const struct call *call, const char *algorithm);

/* Print each family's calls, and each call's algorithms. */
void print_catalog(void);

#endif
