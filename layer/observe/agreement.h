/* --check's comparison of the members' arguments, before a blocking collective or a constructor.
 *
 * It is the same allreduce before each of them, so it meets even where the calls differ. It leaves
 * out the communicators that may have processes without --check.
 */
#ifndef LAYER_OBSERVE_AGREEMENT_H
#define LAYER_OBSERVE_AGREEMENT_H

#include "collective/collective.h"

/* How the sizes of the members' data must fit together. */
typedef enum {
    NO_SIZES,
    ONE_SIZE,    /* of the vector, or of every block */
    SAME_COUNTS, /* all have the same array */
    SIZES_OF_PAIRS
} size_rule;

typedef struct {
    const char *function; /* its form with large counts has the same name here */
    size_rule sizes;
    bool has_root;
    const collective_kind *kind; /* NULL in a constructor, which has no `arguments` */
    collective arguments;
} statement;

/* If the members disagree, one prints a line, and all raise an error and return it. */
int compare_with_members(MPI_Comm comm, const statement *own);

#endif
