/* A sparse exchange of random parcels, and what MPI delivers when it is given the same. */
#ifndef TESTS_PARCELS_H
#define TESTS_PARCELS_H

#include "layouts.h"
#include "shapes.h"

enum { MOST_PARCELS = 40 };

typedef struct {
    Layout layout;
    int n;
    lwgrp_parcel send[MOST_PARCELS];
    void *buffers[MOST_PARCELS];

    /* Each parcel as its size in an int and then its packed data, by sender. */
    unsigned char *expected;
    int expected_bytes[MAX_RANKS];

    int n_received;
    lwgrp_parcel *received;
} Exchange;

/* Collective over the shape. Each member sends up to @p parcels, of up to @p items each. With
 * WORD_KINDS as the kind, members draw different datatypes. */
Exchange *draw_exchange(const Shape *shape, Kind kind, int parcels, int items, uint64_t seed);
void free_exchange(Exchange *exchange);

/* Run it, or start it unless @p request is NULL. Returns the call's error. */
int start_exchange(Exchange *exchange, const lwgrp_comm *comm, lwgrp_request *request);

/* Check what was received, and free that. Local. */
void expect_parcels(Exchange *exchange);

#endif
