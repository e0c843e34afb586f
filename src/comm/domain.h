/* Which memory the calling process is near. */
#ifndef LW_COMM_DOMAIN_H
#define LW_COMM_DOMAIN_H

#include <stdint.h>

enum { LW_NO_DOMAIN = 0 };

/* A number that the members of one domain share: a hash of LWGRP_DOMAIN if that is set, and else of
 * the NUMA node that has all CPUs on which the caller may run. LW_NO_DOMAIN if there is none. */
uint64_t lw_own_domain(void);

#endif
