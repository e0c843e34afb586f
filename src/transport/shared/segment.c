#define _GNU_SOURCE
#include "transport/shared/segment.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/memfd.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

static int name_of_file(int file, lw_segment_name *name)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return errno;
    *name = (lw_segment_name){{status.st_ino, status.st_dev}};
    return 0;
}

int lw_segment_create(lw_segment *segment, lw_segment_name *name)
{
    /* The C library has had a function for this only since glibc 2.27. */
    segment->file = (int)syscall(SYS_memfd_create, "lwgrp", MFD_CLOEXEC);
    return segment->file < 0 ? errno : name_of_file(segment->file, name);
}

static int new_socket(void)
{
    return socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

/* A path that begins with a zero byte is abstract. */
static struct sockaddr_un address_of(const lw_segment_name *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "lwgrp-%016" PRIx64 "%016" PRIx64,
             name->bits[0], name->bits[1]);
    return address;
}

int lw_segment_listen(lw_segment *segment, lw_segment_name *name)
{
    if (getentropy(name->bits, sizeof name->bits) != 0 || (segment->socket = new_socket()) < 0)
        return errno;
    const struct sockaddr_un address = address_of(name);
    return bind(segment->socket, (const struct sockaddr *)&address, sizeof address) ? errno : 0;
}

/* The part of a socket's message that carries one descriptor. */
typedef struct {
    alignas(struct cmsghdr) char bytes[CMSG_SPACE(sizeof(int))];
} control_data;

int lw_segment_send(const lw_segment *segment, const lw_segment_name *member)
{
    struct sockaddr_un address = address_of(member);
    control_data control = {0};
    const struct msghdr message = {.msg_name = &address,
                                   .msg_namelen = sizeof address,
                                   .msg_control = &control,
                                   .msg_controllen = sizeof control};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(sizeof(int));
    memcpy(CMSG_DATA(header), &segment->file, sizeof(int));

    /* One socket could have only a few hundred messages on their way. */
    const int sender = new_socket();
    if (sender < 0)
        return errno;
    const int result = sendmsg(sender, &message, 0) < 0 ? errno : 0;
    close(sender);
    return result;
}

static bool has_name(int file, const lw_segment_name *wanted)
{
    lw_segment_name name = {0};
    return name_of_file(file, &name) == 0 && memcmp(&name, wanted, sizeof name) == 0;
}

/* Any process can send to an abstract socket, so this accepts only the leader's file. */
int lw_segment_take(lw_segment *segment, const lw_segment_name *leader)
{
    control_data control = {0};
    struct msghdr message = {.msg_control = &control, .msg_controllen = CMSG_LEN(sizeof(int))};
    if (recvmsg(segment->socket, &message, MSG_CMSG_CLOEXEC) < 0)
        return errno;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (!header || header->cmsg_type != SCM_RIGHTS)
        return message.msg_flags & MSG_CTRUNC ? EMFILE : EPROTO;
    memcpy(&segment->file, CMSG_DATA(header), sizeof(int));
    return has_name(segment->file, leader) ? 0 : EPROTO;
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

int lw_segment_map(const lw_segment *segment, size_t part_bytes, size_t reserved, int parts,
                   int own, char **memory)
{
    const int result = reserve(segment->file, (size_t)(own + 1) * part_bytes - reserved, reserved);
    if (result != 0)
        return result;
    void *mapped = mmap(NULL, (size_t)parts * part_bytes, PROT_READ | PROT_WRITE, MAP_SHARED,
                        segment->file, 0);
    if (mapped == MAP_FAILED)
        return errno;
    *memory = mapped;
    return 0;
}

/* Before Linux 5.14 the advice is unknown, and the pages come as they are touched. */
bool lw_segment_reserve(void *memory, size_t bytes)
{
    enum { POPULATE_WRITE = 23 }; /* MADV_POPULATE_WRITE, which glibc has only from 2.35 */
    const size_t before = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    return madvise((char *)memory - before, before + bytes, POPULATE_WRITE) == 0 || errno == EINVAL;
}

void lw_segment_close(lw_segment *segment)
{
    if (segment->file >= 0)
        close(segment->file);
    if (segment->socket >= 0)
        close(segment->socket);
    *segment = LW_NO_SEGMENT;
}

void lw_segment_unmap(char *memory, size_t bytes)
{
    munmap(memory, bytes);
}
