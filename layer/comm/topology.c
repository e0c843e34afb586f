#include "comm/topology.h"

#include <stdlib.h>

topology *new_topology(int kind, size_t numbers)
{
    topology *shape = calloc(1, sizeof *shape + numbers * sizeof(int));
    if (shape) {
        atomic_init(&shape->holders, 1);
        shape->kind = kind;
    }
    return shape;
}

void release_topology(topology *shape)
{
    if (add_to(&shape->holders, -1) == 0)
        free(shape);
}

void copy_numbers(int to[], int room, const int from[], int count)
{
    for (int i = 0; i < count && i < room; i++)
        to[i] = from[i];
}
