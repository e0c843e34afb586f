/* The attributes of light communicators.
 *
 * MPI keeps those of a real communicator. Its record only lists the keys that it may have, in their
 * order, so that a light duplicate can get its copies.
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

/* Add a key to the list of a real communicator, or take it out. */
int list_attribute(communicator *comm, int number, value_kind kind);
void unlist_attribute(communicator *comm, int number);

/* Run the copy callbacks, from the oldest attribute on. */
int copy_attributes(communicator *parent, communicator *child);

/* For a real duplicate, which MPI has given its copies. */
int list_copied_attributes(communicator *parent, communicator *child);

/* Run the delete callbacks, from the newest attribute on, until one fails. */
int delete_attributes(communicator *comm);

/* Remove the attributes with no callbacks. */
void drop_attributes(communicator *comm);

#endif
