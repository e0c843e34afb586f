#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

_Thread_local int socket_fault, fallocate_fault, mmap_fault, madvise_fault;
_Thread_local bool pretend_unbound;
_Thread_local int named_segments;
_Thread_local int pulls, refused_pulls, pull_fault, good_pulls, pretend_pid;

int counted_socket(int domain, int type, int protocol);
int counted_posix_fallocate(int file, off_t first, off_t bytes);
void *counted_mmap(void *at, size_t bytes, int protection, int flags, int file, off_t first);
ssize_t counted_process_vm_readv(pid_t pid, const struct iovec *here, unsigned long parts_here,
                                 const struct iovec *there, unsigned long parts_there,
                                 unsigned long flags);
pid_t counted_getpid(void);
int counted_access(const char *path, int mode);
int counted_madvise(void *at, size_t bytes, int advice);

int counted_socket(int domain, int type, int protocol)
{
    errno = socket_fault;
    return socket_fault ? -1 : socket(domain, type, protocol);
}

int counted_posix_fallocate(int file, off_t first, off_t bytes)
{
    struct stat status;
    named_segments += fstat(file, &status) != 0 || status.st_nlink > 0;
    return fallocate_fault ? fallocate_fault : posix_fallocate(file, first, bytes);
}

void *counted_mmap(void *at, size_t bytes, int protection, int flags, int file, off_t first)
{
    errno = mmap_fault;
    return mmap_fault ? MAP_FAILED : mmap(at, bytes, protection, flags, file, first);
}

ssize_t counted_process_vm_readv(pid_t pid, const struct iovec *here, unsigned long parts_here,
                                 const struct iovec *there, unsigned long parts_there,
                                 unsigned long flags)
{
    pulls++;
    if (!pull_fault || good_pulls-- > 0) {
        const ssize_t copied = process_vm_readv(pid, here, parts_here, there, parts_there, flags);
        refused_pulls += copied < 0;
        return copied;
    }
    const struct iovec half = {here->iov_base, here->iov_len / 2};
    errno = pull_fault;
    return pull_fault == COPIES_HALF ? process_vm_readv(pid, &half, 1, there, 1, flags) : -1;
}

pid_t counted_getpid(void)
{
    return pretend_pid ? pretend_pid : getpid();
}

int counted_access(const char *path, int mode)
{
    errno = ENOENT;
    return pretend_unbound ? -1 : access(path, mode);
}

int counted_madvise(void *at, size_t bytes, int advice)
{
    errno = madvise_fault;
    return madvise_fault ? -1 : madvise(at, bytes, advice);
}
