/* Pulling: copying straight from another process's memory, through the kernel.
 *
 * A process id can name the wrong process, as in another PID namespace, and a sender can give its
 * message up. So each pull also reads a *ticket*, a word that only the right process has, and only
 * while the data is there.
 */
#ifndef LW_TRANSPORT_SHARED_PULL_H
#define LW_TRANSPORT_SHARED_PULL_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Places in another process. */
typedef struct {
    pid_t process;
    uint64_t data, ticket;
} lw_pull_source;

typedef enum { LW_PULLED, LW_PULL_REFUSED, LW_WRONG_TICKET } lw_pull_result;

pid_t lw_own_process(void);

/* Unless this gives LW_PULLED, what it has written to `to` means nothing. */
lw_pull_result lw_pull(void *to, size_t bytes, lw_pull_source from, uint64_t ticket);

#endif
