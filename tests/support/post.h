/* Short ways to send, receive and check messages between members. */
#ifndef TESTS_POST_H
#define TESTS_POST_H

#include <limits.h>

#include "harness.h"

/* The ranks before and after the caller's, cyclically. MPI_PROC_NULL in the null group. */
int left_of(const lwgrp_comm *comm);
int right_of(const lwgrp_comm *comm);

void send_int(int value, int dest, int tag, const lwgrp_comm *comm);
int receive_int(int source, int tag, const lwgrp_comm *comm);

void expect_status(const MPI_Status *status, int source, int tag, int bytes);

typedef struct {
    unsigned char *bytes;
    int length;
    MPI_Status status;
} Letter;

/* Seeded bytes, which the caller frees. */
Letter write_letter(int length, uint64_t seed);

/* Room for a receive, and the check that it holds just the letter of that seed. That frees it. */
Letter blank_letter(int room);
void read_letter(Letter *letter, int length, uint64_t seed);

#endif
