#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

_Thread_local int socket_fault, fallocate_fault, mmap_fault;
_Thread_local int named_segments;

int counted_socket(int domain, int type, int protocol);
int counted_posix_fallocate(int file, off_t first, off_t bytes);
void *counted_mmap(void *at, size_t bytes, int protection, int flags, int file, off_t first);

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
