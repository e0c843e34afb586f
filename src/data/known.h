/* The derived datatypes that a program uses again and again, so that MPI is asked about each once.
 *
 * MPI may give a freed type's handle to a new one. So a known type carries an attribute, whose
 * callback forgets it. Under MPI_THREAD_MULTIPLE no type is known, since threads would need a lock.
 */
#ifndef LW_DATA_KNOWN_H
#define LW_DATA_KNOWN_H

#include "data/builtin.h"
#include "data/rows.h"

bool lw_describe_and_learn(lw_error *error, MPI_Datatype handle, lw_type *type);

/* As lw_describe(), for a datatype that the program has passed. */
static inline bool lw_describe_given(lw_error *error, MPI_Datatype handle, lw_type *type)
{
    const lw_type *builtin = lw_builtin_type(handle);
    if (!builtin)
        return lw_describe_and_learn(error, handle, type);
    *type = *builtin;
    return true;
}

/* For shorter data, asking for the type's contents would take longer than the copy. */
enum { LW_LONGEST_WITHOUT_ROWS = 4096 };

/* Whether the data is rows. Short data is only if MPI need not be asked. */
bool lw_find_rows(lw_error *error, const lw_data *data, lw_rows *rows);

/* The same for data that is to travel as rows, which short data never does. */
static inline bool lw_find_long_rows(lw_error *error, const lw_data *data, lw_rows *rows)
{
    return lw_bytes(data) > LW_LONGEST_WITHOUT_ROWS && lw_find_rows(error, data, rows);
}

/* For a change of the settings. */
void lw_forget_known_types(void);

#endif
