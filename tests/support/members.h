/* Who should be in a group, worked out locally, and whether its descriptors say so. */
#ifndef TESTS_MEMBERS_H
#define TESTS_MEMBERS_H

#include "harness.h"

/* Addresses in rank order. To a caller that is not among them, they stand for the null group. */
typedef struct {
    int size;
    int addresses[MAX_RANKS];
} Members;

extern const Members nobody;

/* The whole job in order, or for a seed other than 0, permuted. */
Members everybody(uint64_t seed);

/* The caller's rank, or -1. */
int rank_among(const Members *members);

/* The caller's group after a split. The arrays go by parent rank; a negative colour opts out, and
 * NULL keys are all equal.
 */
Members split_members(const Members *parent, const int colors[], const int keys[]);

/* The descriptors hold just what the interface says. The log lists may be NULL. */
void expect_ring(const lwgrp_ring *ring, const lwgrp_logring *logring, const Members *members);
void expect_chain(const lwgrp_chain *chain, const lwgrp_logchain *logchain, const Members *members);

/* The same of a comm, and a collective on it reaches those members. Collective. */
void expect_group(const lwgrp_comm *comm, const Members *members);

/* The comm translates between ranks and addresses as the members do. */
void expect_index(const lwgrp_comm *comm, const Members *members);

/* expect_group(), and then free it. */
void expect_and_free(lwgrp_comm *comm, const Members *members);

#endif
