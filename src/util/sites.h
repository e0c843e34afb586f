/* A *site* is a place in the program from which one function has been called. The manual says
 * "place". It is written as
 *
 *     in solve (solve.c:41), from pdsyev_ (libscalapack.so.2+0x1f3a0), from main (main.c:12)
 */
#ifndef LW_UTIL_SITES_H
#define LW_UTIL_SITES_H

#include "util/callers.h"
#include "util/text.h"

#include <stdatomic.h>

enum { LW_SITE_TEXT = 768 };

typedef enum {
    LW_ALL_SHOWN,
    LW_UP_TO_A_LINE /* no caller after the first that has a source line */
} lw_callers_to_name;

void lw_name_callers(lw_text text, const lw_callers *callers, lw_callers_to_name which);

/* Name the callers of this very call. */
void lw_name_own_callers(lw_text text, lw_callers_to_name which);

/* What a site's calls have made: all objects, and those that have not been freed. */
typedef enum { LW_MADE, LW_ALIVE, LW_SITE_COUNTS } lw_site_count;

/* It stays for the life of the process. */
typedef struct {
    const char *function;
    lw_callers callers;
    uint64_t key; /* the same on all processes that have this site */
    atomic_long counts[LW_SITE_COUNTS];
} lw_site;

/* That of this call of `function`, which is a constant string. It has `depth` callers. Past
 * several thousand sites, the new ones are a single site with no function. */
lw_site *lw_own_site(const char *function, int depth);

static inline void lw_count_made(lw_site *site)
{
    site->counts[LW_MADE]++;
    site->counts[LW_ALIVE]++;
}

/* Add "by FUNCTION in ...". */
void lw_name_site(lw_text text, const lw_site *site, lw_callers_to_name which);

enum { LW_MOST_LISTED = 32 };

/* The sites with the highest counts that are not 0, from the highest on. Returns their number. */
int lw_rank_sites(lw_site_count by, const lw_site *ranked[LW_MOST_LISTED]);

/* Named sites, from the highest count on. */
typedef struct {
    int length;
    struct {
        long count;
        char text[LW_SITE_TEXT];
    } lines[LW_MOST_LISTED];
} lw_site_list;

/* Name the ranked sites. A compiler may make several calls of one line, and those are added up. */
void lw_list_sites(lw_site_count by, lw_site_list *list);

/* Take in another process's list. A line that both have gets the higher count. */
void lw_merge_site_lists(lw_site_list *list, const lw_site_list *other);

#endif
