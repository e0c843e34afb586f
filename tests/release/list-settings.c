/* Print one value of LWGRP_TUNE that uses every name, algorithm, bound and suffix of a release.
 *
 * It is compiled with that release's own tables. The last setting of each name is its default, so
 * a program can run under the whole list.
 */
#include "choices.h"

#include <stdio.h>
#include <string.h>

int main(void)
{
    static const char upper[] = "KMG", lower[] = "kmg";
    for (lw_kind kind = 0; kind < LW_KINDS; kind++) {
        const lw_kind_entry *entry = &lw_kinds[kind];
        for (int i = 0; i < LW_MOST_ALGORITHMS && entry->algorithms[i] != LW_AUTO; i++)
            printf("%s=%s,", entry->name, lw_algorithm_names[entry->algorithms[i]]);
        printf("%s=auto,", entry->name);
    }
    for (lw_threshold t = 0; t < LW_THRESHOLDS; t++) {
        const lw_threshold_entry *entry = &lw_thresholds[t];
        if (strcmp(entry->name, "levels") == 0) {
            printf("levels=1,levels=2,levels=auto,"); /* its values are words */
            continue;
        }
        printf("%s=%zu,%s=%zu,", entry->name, entry->least, entry->name, entry->most);
        for (int i = 0; i < 3 && entry->most >> 10 * (i + 1) > 0; i++)
            printf("%s=1%c,%s=1%c,", entry->name, upper[i], entry->name, lower[i]);
        printf(" %s = %zu ,", entry->name, entry->standard);
    }
    return 0;
}
