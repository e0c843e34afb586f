/* A text of rules is a list of items with commas between them. Each changes what those before it
 * have chosen:
 *
 *     auto | mpi | lwgrp | [node.|network.]NAME[:LOW-HIGH][=mpi|=lwgrp]
 */
#include "base/settings.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[COLLECTIVE_NAMES] = {
    [BCAST] = "bcast",
    [REDUCE] = "reduce",
    [ALLREDUCE] = "allreduce",
    [SCAN] = "scan",
    [EXSCAN] = "exscan",
    [REDUCE_SCATTER] = "reduce_scatter",
    [REDUCE_SCATTER_BLOCK] = "reduce_scatter_block",
    [GATHER] = "gather",
    [SCATTER] = "scatter",
    [ALLGATHER] = "allgather",
    [ALLGATHERV] = "allgatherv",
    [ALLTOALL] = "alltoall",
    [BARRIER] = "barrier",
    [GATHERV] = "gatherv",
    [SCATTERV] = "scatterv",
    [ALLTOALLV] = "alltoallv",
    [ALLTOALLW] = "alltoallw",
};

enum { LONGEST_ITEM = 80 };

/* The message is one line, whatever the text holds. */
static bool refuse(char mistake[MISTAKE_TEXT], const char *source, const char *verb,
                   const char *text, size_t length, const char *reason)
{
    snprintf(mistake, MISTAKE_TEXT, "%s %s \"%.*s\", but %s", source, verb,
             length < LONGEST_ITEM ? (int)length : LONGEST_ITEM, text, reason);
    for (char *c = mistake; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = '?';
    return false;
}

bool read_credit(const char *source, const char *text, int *credit, char mistake[MISTAKE_TEXT])
{
    char *end = NULL;
    const long long number = *text ? strtoll(text, &end, 10) : DEFAULT_CREDIT;
    if (*text && (!isdigit((unsigned char)*text) || *end || number > LARGEST_CREDIT))
        return refuse(mistake, source, "is", text, strlen(text),
                      "must be a whole number from 0 to 1000000");
    *credit = (int)number;
    return true;
}

/* Move past the word, if the text begins with it. */
static bool skip(const char **text, const char *word)
{
    const bool is_there = strncmp(*text, word, strlen(word)) == 0;
    *text += is_there ? strlen(word) : 0;
    return is_there;
}

/* A bound that is left out keeps its value. Returns whether it is 0 or a power of two. */
static bool read_bound(const char **text, uint64_t *bound)
{
    static const char suffixes[] = "KMG";
    if (!isdigit((unsigned char)**text))
        return true;
    char *end = NULL;
    const uint64_t number = strtoull(*text, &end, 10);
    const char *suffix = *end ? strchr(suffixes, toupper((unsigned char)*end)) : NULL;
    const int shift = suffix ? 10 * (int)(suffix - suffixes + 1) : 0;
    *text = suffix ? end + 1 : end;
    *bound = number << shift;
    return (number & (number - 1)) == 0 && number <= (uint64_t)1 << (62 - shift);
}

static bool read_range(const char **text, size_set *sizes)
{
    uint64_t low = 0;
    uint64_t high = UINT64_MAX;
    if (!read_bound(text, &low) || !skip(text, "-") || !read_bound(text, &high) || low >= high)
        return false;
    *sizes = (high == UINT64_MAX ? ALL_SIZES : size_class(high) - 1) & ~(size_class(low) - 1);
    return true;
}

/* Gives the collectives from `first` up to `end`. */
static bool read_name(const char **text, collective_name *first, collective_name *end)
{
    const size_t length = strcspn(*text, ":=");
    *first = 0;
    *end = COLLECTIVE_NAMES;
    if (length == strlen("all") && skip(text, "all"))
        return true;
    while (*first < *end && !(strlen(names[*first]) == length && skip(text, names[*first])))
        ++*first;
    *end = *first + 1;
    return *first < COLLECTIVE_NAMES;
}

/* Returns what is wrong with the rule, or NULL. */
static const char *apply_rule(const char *text, rules *out)
{
    const bool only_node = skip(&text, "node.");
    const bool only_network = !only_node && skip(&text, "network.");
    collective_name first;
    collective_name end;
    size_set sizes = ALL_SIZES;
    if (!read_name(&text, &first, &end))
        return "an item must be auto, mpi, lwgrp, or a rule for \"all\" or for a blocking "
               "collective, such as network.allreduce:0-4K or bcast=mpi";
    if (skip(&text, ":")) {
        if (first >= BARRIER)
            return "that collective has no size that all members know, so it takes no range";
        if (!read_range(&text, &sizes))
            return "a range must be LOW-HIGH in bytes, with rising powers of two, such as 0-4K or "
                   "64K-";
        end = end < BARRIER ? end : BARRIER;
    }
    const bool is_mpis = strcmp(text, "=mpi") == 0;
    if (*text && !is_mpis && strcmp(text, "=lwgrp") != 0)
        return "a rule may end only in =mpi or =lwgrp";

    const placement last = only_node ? ON_NODE : ON_NETWORK;
    for (placement place = only_network ? ON_NETWORK : ON_NODE; place <= last; place++)
        for (size_set *set = &out->sizes[place][first]; set < &out->sizes[place][end]; set++)
            *set = is_mpis ? *set & ~sizes : *set | sizes;
    return NULL;
}

static const char *apply_item(const char *item, const rules *defaults, rules *out)
{
    if (strcmp(item, "auto") == 0) {
        *out = *defaults;
    } else if (strcmp(item, "mpi") == 0) {
        *out = (rules){0};
    } else if (strcmp(item, "lwgrp") == 0) {
        memset(out->sizes, 0xff, sizeof out->sizes);
        out->has_every_form = true;
    } else if (*item) {
        return apply_rule(item, out);
    }
    return NULL;
}

bool read_rules(const char *source, const char *text, rules *out, char mistake[MISTAKE_TEXT])
{
    const rules defaults = *out;
    while (*text) {
        const char *end = text + strcspn(text, ",");
        while (text < end && isspace((unsigned char)*text))
            text++;
        size_t length = (size_t)(end - text);
        while (length > 0 && isspace((unsigned char)text[length - 1]))
            length--;
        char item[LONGEST_ITEM + 1];
        snprintf(item, sizeof item, "%.*s", (int)length, text);
        const char *reason =
            length > LONGEST_ITEM ? "no item is so long" : apply_item(item, &defaults, out);
        if (reason)
            return refuse(mistake, source, "has", text, length, reason);
        text = *end ? end + 1 : end;
    }
    return true;
}
