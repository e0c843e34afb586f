#include "base/settings.h"

#include "base/handler.h"

#include <lwgrp/extending.h>
#include <lwgrp/settings.h>

#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LWGRP_MSG_TAG_0 = 29741;

lw_tuning lw_tuned;
bool lw_checking;

/* A stretch of the user's text. */
typedef struct {
    const char *text;
    int length;
} word;

static word trimmed(const char *from, const char *to)
{
    while (from < to && isspace((unsigned char)*from))
        from++;
    while (from < to && isspace((unsigned char)to[-1]))
        to--;
    /* No valid word is this long, and a message must have room to list those that are. */
    return (word){from, to - from < 48 ? (int)(to - from) : 48};
}

static bool spells(word w, const char *name)
{
    return strncmp(w.text, name, (size_t)w.length) == 0 && name[w.length] == '\0';
}

static lw_kind find_kind(word name)
{
    lw_kind kind = 0;
    while (kind < LW_KINDS && !spells(name, lw_kinds[kind].name))
        kind++;
    return kind;
}

static void suggest_kinds(lw_error *error)
{
    for (lw_kind kind = 0; kind < LW_KINDS; kind++)
        lw_suggest(error, lw_kinds[kind].name);
}

static bool force(lw_error *error, const char *source, lw_tuning *tuning, lw_kind kind, word value)
{
    const lw_algorithm *valid = lw_kinds[kind].algorithms;
    for (int i = 0; i == 0 || valid[i - 1] != LW_AUTO; i++) {
        if (spells(value, lw_algorithm_names[valid[i]])) {
            tuning->forced[kind] = valid[i];
            return true;
        }
    }
    lw_record(error, MPI_ERR_ARG, "%s: %s has no algorithm \"%.*s\"; it has:", source,
              lw_kinds[kind].name, value.length, value.text);
    for (int i = 0; i == 0 || valid[i - 1] != LW_AUTO; i++)
        lw_suggest(error, lw_algorithm_names[valid[i]]);
    return false;
}

static bool move(lw_error *error, const char *source, lw_tuning *tuning, lw_threshold t, word value)
{
    static const char suffixes[] = "KMG";
    const char *const end = value.text + value.length;
    char *rest = NULL;
    const unsigned long long number = strtoull(value.text, &rest, 10);
    const char *suffix = rest + 1 == end ? strchr(suffixes, toupper((unsigned char)*rest)) : NULL;
    const int shift = suffix ? 10 * (int)(suffix - suffixes + 1) : 0;
    if (value.length == 0 || !isdigit((unsigned char)*value.text) || (rest != end && !suffix) ||
        number > lw_thresholds[t].most >> shift || number << shift < lw_thresholds[t].least)
        return LW_FAIL(error, MPI_ERR_ARG,
                       "%s: %s is \"%.*s\", but must be a whole number from %zu to %zu, which may "
                       "end in K, M or G",
                       source, lw_thresholds[t].name, value.length, value.text,
                       lw_thresholds[t].least, lw_thresholds[t].most);
    tuning->thresholds[t] = (size_t)number << shift;
    return true;
}

static bool choose(lw_error *error, const char *source, lw_tuning *tuning, lw_threshold t,
                   word value)
{
    const char *const *names = lw_thresholds[t].values;
    for (size_t choice = 0; choice <= lw_thresholds[t].most; choice++) {
        if (spells(value, names[choice])) {
            tuning->thresholds[t] = choice;
            return true;
        }
    }
    return LW_FAIL(error, MPI_ERR_ARG, "%s: %s is \"%.*s\", but must be %s, %s or %s", source,
                   lw_thresholds[t].name, value.length, value.text, names[0], names[1], names[2]);
}

static bool apply_one(lw_error *error, const char *source, lw_tuning *tuning, word name, word value)
{
    const lw_kind kind = find_kind(name);
    if (kind < LW_KINDS)
        return force(error, source, tuning, kind, value);
    for (lw_threshold t = 0; t < LW_THRESHOLDS; t++)
        if (spells(name, lw_thresholds[t].name))
            return lw_thresholds[t].values ? choose(error, source, tuning, t, value)
                                           : move(error, source, tuning, t, value);

    lw_record(error, MPI_ERR_ARG,
              "%s: \"%.*s\" is not a name in name=value; the names are:", source, name.length,
              name.text);
    suggest_kinds(error);
    for (lw_threshold t = 0; t < LW_THRESHOLDS; t++)
        lw_suggest(error, lw_thresholds[t].name);
    return false;
}

static bool apply(lw_error *error, const char *source, lw_tuning *tuning, const char *text)
{
    while (*text) {
        const char *end = text + strcspn(text, ",");
        const char *equals = text + strcspn(text, "=,");
        if (trimmed(text, end).length > 0 &&
            !apply_one(error, source, tuning, trimmed(text, equals),
                       trimmed(equals < end ? equals + 1 : end, end)))
            return false;
        text = *end ? end + 1 : end;
    }
    return true;
}

bool lw_read_switch(lw_error *error, const char *name)
{
    const char *value = getenv(name);
    const bool on = value && strcmp(value, "1") == 0;
    if (value && *value && !on && strcmp(value, "0") != 0)
        lw_record(error, MPI_ERR_ARG, "%s is \"%s\", but must be 0 or 1", name, value);
    return on;
}

static lw_tuning site_tuning;
static lw_error site_error;

static void read_environment(void)
{
    const char *tune = getenv("LWGRP_TUNE");

    for (lw_threshold t = 0; t < LW_THRESHOLDS; t++)
        site_tuning.thresholds[t] = lw_thresholds[t].standard;
    apply(&site_error, "LWGRP_TUNE", &site_tuning, tune ? tune : "");
    lw_tuned = site_tuning;

    lw_checking = lw_read_switch(&site_error, "LWGRP_CHECK");
}

bool lw_read_environment(lw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return site_error.code == LWGRP_SUCCESS ||
           LW_FAIL(error, site_error.code, "%s", site_error.text);
}

void lwgrp_leave_checks_to_caller(void)
{
    lw_read_environment(&(lw_error){0});
    lw_checking = false;
}

bool lw_change_settings(lw_error *error, const char *settings)
{
    if (!settings)
        return LW_FAIL(error, MPI_ERR_ARG, "settings is NULL");
    if (!lw_read_environment(error))
        return false;
    lw_tuning tuning = site_tuning;
    if (!apply(error, "settings", &tuning, settings))
        return false;
    lw_tuned = tuning;
    return true;
}

int lwgrp_threshold(const char *name, MPI_Count *value)
{
    lw_error error = {0};
    if (!name || !value) {
        lw_record(&error, MPI_ERR_ARG, "%s is NULL", name ? "value" : "name");
    } else if (lw_read_environment(&error)) {
        for (lw_threshold t = 0; t < LW_THRESHOLDS; t++) {
            if (!lw_thresholds[t].values && strcmp(name, lw_thresholds[t].name) == 0) {
                *value = (MPI_Count)lw_limit(t);
                return LWGRP_SUCCESS;
            }
        }
        lw_record(&error, MPI_ERR_ARG, "name is \"%.48s\", which is no threshold", name);
    }
    return lw_raise(&error, __func__, MPI_COMM_NULL);
}

int lwgrp_algorithm_name(const char *call, int index, const char **name)
{
    lw_error error = {0};
    const lw_kind kind = call ? find_kind(trimmed(call, call + strlen(call))) : LW_KINDS;
    if (!call || !name) {
        lw_record(&error, MPI_ERR_ARG, "%s is NULL", call ? "name" : "call");
    } else if (index < 0) {
        lw_record(&error, MPI_ERR_ARG, "index is %d, but must not be negative", index);
    } else if (kind == LW_KINDS) {
        lw_record(&error, MPI_ERR_ARG, "call is \"%.48s\", but must be one of:", call);
        suggest_kinds(&error);
    } else {
        const lw_algorithm found =
            index < LW_MOST_ALGORITHMS ? lw_kinds[kind].algorithms[index] : LW_AUTO;
        *name = found == LW_AUTO ? NULL : lw_algorithm_names[found];
        return LWGRP_SUCCESS;
    }
    return lw_raise(&error, __func__, MPI_COMM_NULL);
}
