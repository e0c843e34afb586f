/* A real communicator that stands in for another, in a call that only MPI can serve.
 *
 * The wrapper borrows a communicator, passes the loan's `comm` to MPI, and gives MPI's result to
 * one of the functions that end a loan. That raises any error, and returns the result.
 *
 * A real communicator stands for itself, except in MPI_File_open. MPI's code for files calls MPI's
 * functions, and on a stand-in, which has no record, those calls stay with MPI.
 */
#ifndef LAYER_REAL_STAND_IN_H
#define LAYER_REAL_STAND_IN_H

#include "comm/real.h"

typedef struct stand_in stand_in;

typedef struct {
    const char *function;
    MPI_Comm comm;
    stand_in *held;    /* NULL if the program's communicator stands for itself */
    bool have_all_met; /* see real/meeting.h */
} loan;

typedef enum { FOR_WINDOW, FOR_FILE, FOR_COMMUNICATOR, FOR_OTHER_JOB } purpose_of_loan;

/* Collective. It raises its own errors, and then there is no loan to end. */
int borrow(loan *l, const char *function, MPI_Comm comm, purpose_of_loan purpose);

/* The errors of MPI_File_open go to the handler of MPI_FILE_NULL, so this raises none. */
int end_loan_for_file(const loan *l, int result);

/* The new communicator inherits the light one's error handler. */
int end_loan_for_communicator(const loan *l, int result, const MPI_Comm *made);

/* For any other end. real/windows.h has the one for windows. */
int end_loan(const loan *l, int result);

void release_stand_in(stand_in *s);

#endif
