#define _GNU_SOURCE
#include "util/sites.h"

#include "util/map.h"
#include "util/source.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { PLACES = 8192, MOST_SITES = PLACES / 2, LONGEST_NAME = 160 };

static lw_site *sites;          /* allocated for the first, since most processes have none */
static lw_site others;          /* for all that find no room */
static uint16_t places[PLACES]; /* 1 + an index of `sites`, or 0 */
static atomic_int site_count;
static pthread_mutex_t sites_mutex = PTHREAD_MUTEX_INITIALIZER;

/* Naming can take seconds, so it has a lock of its own. */
static pthread_mutex_t naming_mutex = PTHREAD_MUTEX_INITIALIZER;

/* The caller frees the result. NULL if it is no C++ name. */
static char *demangle(const char *name)
{
    static char *(*demangler)(const char *name, char *room, size_t *length, int *status);
    if (strncmp(name, "_Z", 2) != 0)
        return NULL;
    void *library = demangler ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL);
    if (!demangler)
        *(void **)&demangler = dlsym(library ? library : RTLD_DEFAULT, "__cxa_demangle");
    return demangler ? demangler(name, NULL, NULL, &(int){0}) : NULL;
}

/* The C++ interfaces of lwgrp and of Open MPI are in headers. */
static bool is_interface(const lw_source *source)
{
    return source->file &&
           (strstr(source->file, "/lwgrp/cxx/") || strstr(source->file, "/lwgrp.hpp") ||
            strstr(source->file, "/mpi/cxx/") || strstr(source->file, "/mpicxx.h"));
}

static void name_one(lw_text text, lw_caller caller, const lw_source *source)
{
    char *demangled = source->function ? demangle(source->function) : NULL;
    lw_add_name(text,
                demangled          ? demangled
                : source->function ? source->function
                                   : "?",
                LONGEST_NAME);
    free(demangled);
    lw_add_text(text, " (");
    const char *slash = source->file ? strrchr(source->file, '/') : NULL;
    lw_add_name(text,
                slash          ? slash + 1
                : source->file ? source->file
                               : caller.module->name,
                LONGEST_NAME);
    if (source->file)
        lw_add_text(text, ":%d)", source->line);
    else
        lw_add_text(text, "+0x%" PRIxPTR ")", caller.offset);
}

static bool is_named(const lw_source *source, const char *name)
{
    return source->function && strcmp(source->function, name) == 0;
}

void lw_name_callers(lw_text text, const lw_callers *callers, lw_callers_to_name which)
{
    enum { MOST_INLINED = 16 };
    int shown = 0;
    bool goes_on = true;
    pthread_mutex_lock(&naming_mutex);
    for (int i = 0; i < callers->count && goes_on; i++) {
        lw_source sources[MOST_INLINED];
        const int count = lw_find_source(callers->of[i], sources, MOST_INLINED);
        for (const lw_source *s = sources; s < sources + count && goes_on; s++) {
            if (is_interface(s) || is_named(s, "_start"))
                continue;
            lw_add_text(text, shown++ == 0 ? "in " : ", from ");
            name_one(text, callers->of[i], s);
            goes_on = shown < LW_CALLERS_SHOWN && !is_named(s, "main") &&
                      !(s->file && which == LW_UP_TO_A_LINE);
        }
    }
    pthread_mutex_unlock(&naming_mutex);
    if (shown == 0)
        lw_add_text(text, "in an unknown place");
}

void lw_name_own_callers(lw_text text, lw_callers_to_name which)
{
    lw_callers callers;
    lw_find_callers(&callers, LW_MOST_CALLERS);
    lw_name_callers(text, &callers, which);
}

static uint64_t add_to_key(uint64_t key, const char *name)
{
    for (; *name; name++)
        key = (key ^ (unsigned char)*name) * 0x100000001b3U;
    return lw_scramble(key);
}

lw_site *lw_own_site(const char *function, int depth)
{
    lw_callers callers;
    lw_find_callers(&callers, depth);
    uint64_t key = add_to_key(1, function);
    for (const lw_caller *c = callers.of; c < callers.of + callers.count; c++)
        key = add_to_key(key + c->offset, c->module->name);
    pthread_mutex_lock(&sites_mutex);
    size_t place = key % PLACES;
    if (!sites)
        sites = aligned_alloc(_Alignof(lw_site), MOST_SITES * sizeof *sites);
    while (sites && places[place] && sites[places[place] - 1].key != key)
        place = (place + 1) % PLACES;
    if (sites && !places[place] && site_count < MOST_SITES) {
        sites[site_count] = (lw_site){function, callers, key, {0}};
        places[place] = (uint16_t)++site_count;
    }
    lw_site *site = sites && places[place] ? &sites[places[place] - 1] : &others;
    pthread_mutex_unlock(&sites_mutex);
    return site;
}

void lw_name_site(lw_text text, const lw_site *site, lw_callers_to_name which)
{
    if (site->function) {
        lw_add_text(text, "by %s ", site->function);
        lw_name_callers(text, &site->callers, which);
    } else {
        lw_add_text(text, "in places beyond the first %d", MOST_SITES);
    }
}

int lw_rank_sites(lw_site_count by, const lw_site *ranked[LW_MOST_LISTED])
{
    const int count = site_count;
    int length = 0;
    for (int index = 0; index <= count; index++) {
        const lw_site *site = index < count ? &sites[index] : &others;
        int at = length;
        while (at > 0 && ranked[at - 1]->counts[by] < site->counts[by])
            at--;
        if (site->counts[by] <= 0 || at == LW_MOST_LISTED)
            continue;
        length += length < LW_MOST_LISTED;
        for (int i = length - 1; i > at; i--)
            ranked[i] = ranked[i - 1];
        ranked[at] = site;
    }
    return length;
}

/* A line that the list has already gets the sum of the two counts, or else the higher one. */
static void enter(lw_site_list *list, long count, const char *text, bool adds)
{
    int at = 0;
    while (at < list->length && strcmp(list->lines[at].text, text) != 0)
        at++;
    if (at < list->length && adds)
        count += list->lines[at].count;
    else if (at == list->length && at < LW_MOST_LISTED)
        list->lines[list->length++].count = 0;
    at = at < LW_MOST_LISTED ? at : LW_MOST_LISTED - 1;
    if (count <= list->lines[at].count)
        return;
    for (; at > 0 && list->lines[at - 1].count < count; at--)
        list->lines[at] = list->lines[at - 1];
    list->lines[at].count = count;
    lw_add_text(lw_empty_text(list->lines[at].text, LW_SITE_TEXT), "%s", text);
}

void lw_list_sites(lw_site_count by, lw_site_list *list)
{
    const lw_site *ranked[LW_MOST_LISTED];
    const int length = lw_rank_sites(by, ranked);
    list->length = 0;
    for (int i = 0; i < length; i++) {
        char text[LW_SITE_TEXT];
        lw_name_site(lw_empty_text(text, sizeof text), ranked[i], LW_ALL_SHOWN);
        enter(list, ranked[i]->counts[by], text, true);
    }
}

void lw_merge_site_lists(lw_site_list *list, const lw_site_list *other)
{
    for (int i = 0; i < other->length; i++)
        enter(list, other->lines[i].count, other->lines[i].text, false);
}
