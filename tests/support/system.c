#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

_Thread_local int shm_open_fault, fallocate_fault, mmap_fault;
_Thread_local char last_segment[64];
_Thread_local mode_t last_segment_mode;

int counted_shm_open(const char *name, int flags, mode_t mode);
int counted_posix_fallocate(int file, off_t first, off_t bytes);
void *counted_mmap(void *at, size_t bytes, int protection, int flags, int file, off_t first);

int counted_shm_open(const char *name, int flags, mode_t mode)
{
    errno = shm_open_fault;
    const int file = shm_open_fault ? -1 : shm_open(name, flags, mode);
    struct stat status;
    if (file >= 0 && fstat(file, &status) == 0) {
        snprintf(last_segment, sizeof last_segment, "%s", name);
        last_segment_mode = status.st_mode;
    }
    return file;
}

int counted_posix_fallocate(int file, off_t first, off_t bytes)
{
    return fallocate_fault ? fallocate_fault : posix_fallocate(file, first, bytes);
}

void *counted_mmap(void *at, size_t bytes, int protection, int flags, int file, off_t first)
{
    errno = mmap_fault;
    return mmap_fault ? MAP_FAILED : mmap(at, bytes, protection, flags, file, first);
}
