#ifndef TESTS_LAYER_VISITOR_H
#define TESTS_LAYER_VISITOR_H

/* The whole of an MPI program, from MPI_Init to MPI_Finalize. */
int visit(int argc, char **argv);

#endif
