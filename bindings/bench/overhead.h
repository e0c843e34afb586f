/* The same loop in three languages: `calls` allreduces, each of one double. */
#ifndef LWGRP_BENCH_OVERHEAD_H
#define LWGRP_BENCH_OVERHEAD_H

#include <lwgrp.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each returns the sum of the results. Call i contributes i on every member. */
double sum_in_c(const lwgrp_comm *comm, int calls);
double sum_in_cpp(const lwgrp_comm *comm, int calls);
double sum_in_fortran(const lwgrp_comm *comm, int calls);

/* Fortran takes only a group that it has made. Its variable starts with C's handle. */
void create_in_fortran(lwgrp_comm *comm);
void free_in_fortran(lwgrp_comm *comm);

#ifdef __cplusplus
}
#endif

#endif
