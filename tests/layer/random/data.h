/* Buffers of random ints. Their unit is two ints, which each datatype lays out in its own way. */
#ifndef TESTS_LAYER_DATA_H
#define TESTS_LAYER_DATA_H

#include "player.h"

typedef struct {
    MPI_Datatype type;
    int elements; /* of that type in a unit */
    int extent;   /* of a unit, in ints */
} Layout;

enum { PLAIN, PAIRS, WITH_HOLES, SWAPPED, LAYOUTS };
extern Layout layouts[LAYOUTS];

void make_layouts(void);
void free_layouts(void);

/* Blocks in one array. The other members describe them to MPI. */
typedef struct {
    int *data;
    size_t length; /* in ints, with the holes and a guard at the end */
    MPI_Datatype type;
    Count count; /* of the first block */
    Count counts[MAX_RANKS];
    Displacement places[MAX_RANKS], bytes[MAX_RANKS];
    MPI_Aint offsets[MAX_RANKS]; /* the same numbers as `bytes` */
    MPI_Datatype types[MAX_RANKS];
} Buffer;

/* How many units a block has: from none to more than any eager limit. */
int pick_units(Player *p);

/* A layout that may differ between the members. */
Layout pick_layout(Player *p);

/* @p n blocks of equal size, one after the other. */
Buffer new_buffer(Player *p, Layout layout, int n, int units);

/* @p n blocks in reverse order, with gaps between them. */
Buffer new_ragged_buffer(Player *p, Layout layout, int n, const int units[]);

/* Note a digest of the whole array, and free it. */
void note_and_free(const Player *p, Buffer *buffer);

#endif
