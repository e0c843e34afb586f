#include "overhead.h"

#include <lwgrp.hpp>

double sum_in_cpp(const lwgrp_comm *comm, int calls)
{
    const lwgrp::comm group(*comm);
    double total = 0;
    for (int i = 1; i <= calls; i++)
        total += group.allreduce(static_cast<double>(i), MPI_SUM);
    return total;
}
