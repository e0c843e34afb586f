#include "catalog.h"

#include <stdio.h>
#include <string.h>

const struct family *const families[FAMILIES] = {
    &constructors, &lifetimes, &collectives, &nonblocking, &live_groups, &messages,
    &patterns,     &holes,     &pending,     &sparse,      &indexing,    &progress};
const char *const timing_names[TIMINGS] = {"single", "back-to-back"};

static const char automatic[] = "auto";

bool listed(const char *list, const char *word)
{
    for (;; list++) {
        const size_t length = strcspn(list, ",");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
        list += length;
        if (!*list)
            return false;
    }
}

bool call_selected(const char *list, const struct family *family, const struct call *call)
{
    return listed(list, family->name) || listed(list, call->name);
}

bool algorithm_selected(const char *list, const char *algorithm)
{
    return listed(list, "all") || listed(list, algorithm);
}

const char *algorithm_of(const struct call *call, int index)
{
    if (index == 0)
        return automatic;
    const char *name = NULL;
    if (call->tuned_as)
        lwgrp_algorithm_name(call->tuned_as, index - 1, &name);
    return name;
}

void force_algorithm(const struct call *call, const char *algorithm)
{
    char setting[128] = "";
    if (strcmp(algorithm, automatic) != 0)
        snprintf(setting, sizeof setting, "%s=%s", call->tuned_as, algorithm);
    lwgrp_tune(setting);
}

void print_catalog(void)
{
    for (int f = 0; f < FAMILIES; f++) {
        printf("%s\n", families[f]->name);
        for (size_t c = 0; c < families[f]->length; c++) {
            const struct call *call = &families[f]->calls[c];
            printf("  %-21s", call->name);
            for (int a = 0; algorithm_of(call, a); a++)
                printf(" %s", algorithm_of(call, a));
            printf("\n");
        }
    }
}
