#define _GNU_SOURCE
#include "comm/domain.h"

#include "group/context.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static uint64_t named_domain(const char *name)
{
    lw_context hash = {0};
    for (; *name; name++)
        hash = lw_child_context(hash, (unsigned char)*name);
    return hash.low | (uint64_t)1 << 63;
}

static uint64_t numa_domain(void)
{
    enum { MOST_CPUS = 8192 };
    cpu_set_t allowed[MOST_CPUS / CPU_SETSIZE];
    unsigned node = 0;
    if (syscall(SYS_getcpu, NULL, &node, NULL) != 0 ||
        sched_getaffinity(0, sizeof allowed, allowed) != 0)
        return LW_NO_DOMAIN;
    for (unsigned cpu = 0; cpu < MOST_CPUS; cpu++) {
        if (!CPU_ISSET_S(cpu, sizeof allowed, allowed))
            continue;
        char path[64];
        snprintf(path, sizeof path, "/sys/devices/system/node/node%u/cpu%u", node, cpu);
        if (access(path, F_OK) != 0)
            return LW_NO_DOMAIN;
    }
    return (uint64_t)node + 1;
}

uint64_t lw_own_domain(void)
{
    const char *name = getenv("LWGRP_DOMAIN");
    return name && *name ? named_domain(name) : numa_domain();
}
