/* What rank 0 prints. An array of timings has one for each entry of `collectives`. */
#ifndef LAYER_TUNE_OUTPUT_H
#define LAYER_TUNE_OUTPUT_H

#include "tune/timing.h"

void print_ratios(const Placement *placement, const Timing timings[COLLECTIVES]);

/* The items of LWGRP_COLLECTIVES for one placement, with commas between them. */
void print_rules(const Placement *placement, const Timing timings[COLLECTIVES]);

#endif
