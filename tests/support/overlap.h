/* What the stress tests share: overlapping groups, and random ways to make more and to wait. */
#ifndef TESTS_OVERLAP_H
#define TESTS_OVERLAP_H

#include "shapes.h"

enum { GROUPS = 8 };

/* From LWGRP_TEST_SEED, and the same on all ranks. */
uint64_t shared_seed(void);

/* Complete the requests by a random mixture of all the calls that can. */
void complete_somehow(int n, lwgrp_request requests[], uint64_t seed);

/* The whole job, a grid's rows and columns with one id, and random splits, all of one family. */
void make_overlapping(Shape shapes[GROUPS], uint64_t seed);

/* Start a split, a bin split or a dup, and give the members that it must have. */
Members start_child(const Shape *parent, uint64_t seed, lwgrp_comm *out, lwgrp_request *request);

#endif
