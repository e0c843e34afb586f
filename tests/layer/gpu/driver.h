/* The calls of the mock CUDA driver that a program needs. Each returns 0 for success. */
#ifndef TESTS_LAYER_DRIVER_H
#define TESTS_LAYER_DRIVER_H

#include <stddef.h>

/* The processor can neither read nor write this memory. */
int cuMemAlloc_v2(void **address, size_t bytes);

/* Either side may be on the device. The copy is done when this returns. */
int cuMemcpyAsync(void *to, const void *from, size_t bytes, void *stream);

#endif
