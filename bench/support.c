#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

MPI_Comm job;

bool speaks(void)
{
    int address;
    MPI_Comm_rank(MPI_COMM_WORLD, &address);
    return address == 0;
}

void refuse(const char *format, ...)
{
    if (speaks()) {
        va_list arguments;
        va_start(arguments, format);
        fputs("lwgrp-bench: ", stderr);
        vfprintf(stderr, format, arguments);
        fputs("\n", stderr);
        va_end(arguments);
    }
    MPI_Finalize();
    exit(2);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        fprintf(stderr, "lwgrp-bench: no memory for %zu items of %zu bytes\n", count, size);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        abort();
    }
    return memory;
}

uint32_t draw(uint32_t seed, uint32_t index)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t bits = ((uint64_t)seed << 32 | index) + golden_ratio;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 32) * golden_ratio;
    return (uint32_t)(bits >> 32);
}

static double value_at(double serial, int rank, size_t place)
{
    return serial + 0.5 * rank + (double)place;
}

void fill_message(double *data, size_t count, double serial, int rank)
{
    for (size_t i = 0; i < count; i++)
        data[i] = value_at(serial, rank, i);
}

bool is_message(const double *data, size_t count, double serial, int rank)
{
    for (size_t i = 0; i < count; i++)
        if (data[i] != value_at(serial, rank, i))
            return false;
    return true;
}
