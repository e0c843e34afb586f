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

#ifdef __cplusplus
}
#endif

#endif
