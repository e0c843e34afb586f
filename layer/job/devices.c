#define _POSIX_C_SOURCE 200809L
#include "job/devices.h"

#include "base/loaded.h"

#include <glob.h>
#include <unistd.h>

/* NVIDIA's, AMD's and Intel's. */
static const char *const drivers[] = {"libcuda.so", "libcudart.so", "libhsa-runtime64.so",
                                      "libamdhip64.so", "libze_loader.so"};

/* The last is the one through which Linux under Windows reaches any GPU. */
static const char *const device_files[] = {"/dev/nvidia*", "/dev/kfd", "/dev/dri/renderD*",
                                           "/dev/dxg"};

/* To open the file could wake the device, which takes a second. */
static bool can_open(const char *pattern)
{
    glob_t found = {0};
    bool can = false;
    if (glob(pattern, GLOB_NOSORT, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc && !can; i++)
            can = access(found.gl_pathv[i], R_OK | W_OK) == 0;
    globfree(&found);
    return can;
}

bool may_have_device_buffers(void)
{
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++)
        if (is_library_loaded(drivers[i]))
            return true;
    for (size_t i = 0; i < sizeof device_files / sizeof *device_files; i++)
        if (can_open(device_files[i]))
            return true;
    return false;
}
