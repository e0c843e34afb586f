#define _GNU_SOURCE
#include "transport/segment.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

int lw_segment_create(lw_segment_name *name)
{
    uint64_t bits[2];
    if (getentropy(bits, sizeof bits) != 0)
        return errno;
    snprintf(name->text, sizeof name->text, "/lwgrp-%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
    const int file = shm_open(name->text, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (file < 0)
        return errno;
    close(file);
    return 0;
}

static int reserve(int file, size_t first, size_t bytes)
{
    /* Past this limit the kernel would end the process with SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && first + bytes > limit.rlim_cur)
        return EFBIG;
    int result = EINTR;
    while (result == EINTR)
        result = posix_fallocate(file, (off_t)first, (off_t)bytes);
    return result;
}

int lw_segment_map(const lw_segment_name *name, size_t part_bytes, int parts, int own,
                   char **memory)
{
    const int file = shm_open(name->text, O_RDWR, 0);
    if (file < 0)
        return errno;
    int result = reserve(file, (size_t)own * part_bytes, part_bytes);
    if (result == 0) {
        void *mapped =
            mmap(NULL, (size_t)parts * part_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        if (mapped == MAP_FAILED)
            result = errno;
        else
            *memory = mapped;
    }
    close(file);
    return result;
}

void lw_segment_unlink(const lw_segment_name *name)
{
    shm_unlink(name->text);
}

void lw_segment_unmap(char *memory, size_t bytes)
{
    munmap(memory, bytes);
}
