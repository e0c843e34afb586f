/* One process's part in a random series of steps on one communicator. */
#ifndef TESTS_LAYER_PLAYER_H
#define TESTS_LAYER_PLAYER_H

#include <stdint.h>
#include <stdio.h>

#include "kinds.h"
#include "suite.h"

/* MPI libraries have faults of their own in the rarer forms of their calls. So the reference build
 * gets the same results from blocking collectives, does not reduce in place, and does the work of
 * the threads one after the other. The other builds avoid the known faults on real communicators.
 */
#ifndef IS_REFERENCE
#define IS_REFERENCE false
#endif

/* Another build uses the forms with large counts, where MPI has them. */
#ifdef LARGE_COUNTS
#define SIZED(function) function##_c
typedef MPI_Count Count;
typedef MPI_Aint Displacement;
#else
#define SIZED(function) function
typedef int Count;
typedef int Displacement;
#endif

/* What a thread leaves behind. */
typedef struct {
    FILE *file;
    int light; /* how many of its communicators are light under --real=0 */
} Transcript;

typedef struct {
    MPI_Comm comm;
    int rank, size;
    int depth;     /* how many steps enclose the current one */
    uint64_t seed; /* the same on all members */
    Transcript *transcript;
} Player;

/* All members of the communicator take a step together. A list of steps ends with a null name. */
typedef struct {
    const char *name;
    void (*take)(Player *p);
} Step;

#define STEP(function)      \
    {                       \
#function, function \
    }

extern const Step collective_steps[], reduction_steps[], message_steps[], constructor_steps[],
    topology_steps[], question_steps[], real_steps[];

/* A number in [0, limit). All members call this alike, and get the same number. */
int pick(Player *p, int limit);

/* A number in [0, limit) for a pair of numbers, such as two ranks. It leaves the seed unchanged. */
int pick_for(const Player *p, int first, int second, int limit);

/* Add a line to the transcript. It must hold only what the standard defines. */
void note(const Player *p, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Take @p n steps, drawn from all lists. */
void take_steps(Player *p, int n);

/* Sometimes take a collective step. This is called while requests are pending. */
void interlude(Player *p);

/* Take some steps on a new communicator, which may be null, and free it. Its members pass the same
 * @p color. */
void visit(const Player *parent, MPI_Comm comm, int color);

#endif
