/* References to MPI's datatypes, operations, groups and error handlers.
 *
 * The program may free one of these while a light communicator or request still uses it, and MPI
 * has no call that adds a reference. So the layer counts the references that it has added. Each
 * release takes one of those away, and only a release that finds none goes to MPI. It does not
 * matter whose release comes last, so the release functions also serve MPI_Type_free and its like.
 *
 * A null handle needs no hold, and must not be released.
 */
#ifndef LAYER_BASE_REFERENCES_H
#define LAYER_BASE_REFERENCES_H

#include <mpi.h>

int hold_datatype(MPI_Datatype datatype);
int release_datatype(MPI_Datatype *datatype);

int hold_op(MPI_Op op);
int release_op(MPI_Op *op);

int hold_group(MPI_Group group);
int release_group(MPI_Group *group);

int hold_errhandler(MPI_Errhandler errhandler);
int release_errhandler(MPI_Errhandler *errhandler);

/* What another thread may free during a blocking call. The handles may be null, or not valid. */
typedef struct {
    MPI_Datatype types[2];
    MPI_Op op;
} operands;

void hold_operands(operands *held);
void release_operands(operands *held);

/* lwgrp keeps a datatype alive by this. A true duplicate would run the copy callbacks of the
 * program's attributes. */
int share_datatype(MPI_Datatype type, MPI_Datatype *same);

#endif
