/* The blocking collectives, each of which can be called both ways. */
#ifndef LAYER_TUNE_COLLECTIVES_H
#define LAYER_TUNE_COLLECTIVES_H

#include <stdbool.h>

#include "tune/arguments.h"

typedef enum { BY_MPI, BY_LWGRP, WAYS } Way;

/* The members on which MPI says what the output holds afterwards. */
typedef enum { ALL_RANKS, FIRST_RANK, LATER_RANKS } Defined;

typedef struct {
    const char *name; /* as a rule spells it */
    int (*call)(Way way, const Arguments *a);
    Layout layout;
    bool takes_range; /* whether all members know the size, so that a rule may depend on it */
    Defined defined;
} Collective;

/* Entries with the same name are next to each other, and take no range. */
enum { COLLECTIVES = 18 };
extern const Collective collectives[COLLECTIVES];

#endif
