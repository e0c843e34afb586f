/* The attributes of light communicators.
 *
 * MPI keeps those of MPI_COMM_WORLD and MPI_COMM_SELF, and deletes them in MPI_Finalize. The layer
 * keeps a mirror of them, from which it makes the attributes of a duplicate.
 */
#ifndef LAYER_COMM_ATTRIBUTES_H
#define LAYER_COMM_ATTRIBUTES_H

#include "comm/communicator.h"
#include "comm/keyvals.h"

int set_attribute(communicator *comm, int number, attribute_value value);

/* Whether the number is one of C's keys such as MPI_TAG_UB. */
bool is_predefined_keyval(int number);

/* Give an attribute as Fortran sees it: the value itself, and never its address. */
int get_attribute_word(communicator *comm, int number, MPI_Aint *word, int *flag);

int light_set_attr(communicator *comm, int number, void *value);
int light_get_attr(communicator *comm, int number, void *value, int *flag);
int light_delete_attr(communicator *comm, int number);

/* These follow MPI's own call on any real communicator, and pass its result on. */
int after_set_attr(int result, MPI_Comm comm, int number, attribute_value value);
int after_delete_attr(int result, MPI_Comm comm, int number);

/* Run the copy callbacks, from the oldest attribute on. */
int copy_attributes(communicator *parent, communicator *child);

/* Run the delete callbacks, from the newest attribute on, until one fails. */
int delete_attributes(communicator *comm);

/* Remove the attributes with no callbacks. */
void drop_attributes(communicator *comm);

#endif
