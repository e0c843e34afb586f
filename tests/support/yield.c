/* Preload this into mpiexec and its ranks, to make MPICH give up its core while it waits.
 *
 * MPICH spins on UCX's progress call, so with more ranks than cores each message costs a time
 * slice. A process that never calls UCX is not affected.
 *
 *     cc -shared -fPIC -o yield.so yield.c -ldl
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef unsigned progress_fn(void *worker);

progress_fn ucp_worker_progress;

/* By name, since RTLD_NEXT does not see a UCX that came in with one of Open MPI's plug-ins. */
static progress_fn *find_progress(void)
{
    const union {
        void *object;
        progress_fn *function;
    } symbol = {dlsym(dlopen("libucp.so.0", RTLD_LAZY), "ucp_worker_progress")};
    return symbol.function;
}

unsigned ucp_worker_progress(void *worker)
{
    static progress_fn *_Atomic progress;
    if (!progress)
        progress = find_progress();
    const unsigned events = progress(worker);
    if (events == 0)
        sched_yield();
    return events;
}

/* MPICH's launcher starts a session for its proxy, and the proxy starts one for each rank. Where
 * Linux shares the cores among sessions (sched_autogroup_enabled), a yield seldom reaches a process
 * of another session, and a job takes up to eight times as long. So a rank stays in the proxy's
 * session. It still gets a process group of its own, to which the proxy sends its signals.
 */
pid_t setsid(void)
{
    const pid_t session = getsid(0);
    if (session != getppid())
        return (pid_t)syscall(SYS_setsid);
    return setpgid(0, 0) == 0 ? session : -1;
}
