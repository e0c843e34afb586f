/* Whether this process could pass MPI a buffer in the memory of a GPU. */
#ifndef LAYER_JOB_DEVICES_H
#define LAYER_JOB_DEVICES_H

#include <stdbool.h>

/* Ask when MPI's own start has returned, since an MPI that can take such buffers loads the driver.
 * A program may load it much later, but only if it can open a device file. */
bool may_have_device_buffers(void);

#endif
