#define _GNU_SOURCE
#include "transport/shared/pull.h"

#include <sys/uio.h>
#include <unistd.h>

pid_t lw_own_process(void)
{
    return getpid();
}

static struct iovec remote(uint64_t place, size_t bytes)
{
    return (struct iovec){(void *)(uintptr_t)place, bytes}; /* NOLINT(performance-no-int-to-ptr) */
}

/* The kernel copies the parts in order, so the ticket is read after the data. */
lw_pull_result lw_pull(void *to, size_t bytes, lw_pull_source from, uint64_t ticket)
{
    uint64_t found = 0;
    const struct iovec here[] = {{to, bytes}, {&found, sizeof found}};
    const struct iovec there[] = {remote(from.data, bytes), remote(from.ticket, sizeof found)};
    if (process_vm_readv(from.process, here, 2, there, 2, 0) != (ssize_t)(bytes + sizeof found))
        return LW_PULL_REFUSED;
    return found == ticket ? LW_PULLED : LW_WRONG_TICKET;
}
