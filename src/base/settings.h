/* The choices in force: the defaults, and what LWGRP_TUNE and lwgrp_tune() have changed. */
#ifndef LW_BASE_SETTINGS_H
#define LW_BASE_SETTINGS_H

#include "base/choices.h"
#include "base/error.h"

typedef struct {
    lw_algorithm forced[LW_KINDS];
    size_t thresholds[LW_THRESHOLDS];
} lw_tuning;

extern lw_tuning lw_tuned;
extern bool lw_checking; /* LWGRP_CHECK */

/* Apply LWGRP_TUNE and LWGRP_CHECK, the first time. Fails every time if one is misspelt. */
bool lw_read_environment(lw_error *error);

/* Start again from the defaults and LWGRP_TUNE, and apply these. A failure changes nothing. */
bool lw_change_settings(lw_error *error, const char *settings);

/* Whether an environment variable is 1. Any value but 0, 1 and "" is an error. */
bool lw_read_switch(lw_error *error, const char *name);

static inline size_t lw_limit(lw_threshold threshold)
{
    return lw_tuned.thresholds[threshold];
}

/* The algorithm that the caller named or the user forced, or else LW_AUTO. */
static inline lw_algorithm lw_wanted(lw_kind kind, lw_algorithm named)
{
    return named != LW_AUTO ? named : lw_tuned.forced[kind];
}

#endif
