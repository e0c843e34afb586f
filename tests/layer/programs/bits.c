/* Prints digests of floating-point sums that depend on the order in which they are added. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random.h"
#include "suite.h"

enum { MOST = 40000 };

static float out[MOST], in[MOST];

static void print_digest(const char *call, int count)
{
    uint64_t digest = (uint64_t)rank;
    for (int i = 0; i < count; i++) {
        int bits = 0;
        memcpy(&bits, &in[i], sizeof bits);
        digest = mix(digest, bits);
    }
    MPI_Allreduce(MPI_IN_PLACE, &digest, 1, MPI_UINT64_T, MPI_BXOR, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%s of %d: %" PRIx64 "\n", call, count, digest);
    memset(in, 0, sizeof in);
}

static void print_sums(int count, MPI_Comm comm)
{
    MPI_Allreduce(out, in, count, MPI_FLOAT, MPI_SUM, comm);
    print_digest("allreduce", count);
    MPI_Reduce(out, in, count, MPI_FLOAT, MPI_SUM, 1, comm);
    print_digest("reduce", count);
    MPI_Scan(out, in, count, MPI_FLOAT, MPI_SUM, comm);
    print_digest("scan", count);
    MPI_Reduce_scatter_block(out, in, count / size, MPI_FLOAT, MPI_SUM, comm);
    print_digest("reduce_scatter_block", count / size);
    MPI_Request request;
    MPI_Iallreduce(out, in, count, MPI_FLOAT, MPI_SUM, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    print_digest("iallreduce", count);
}

int main(void)
{
    start_job(MPI_THREAD_SINGLE);
    rank = rank_in(MPI_COMM_WORLD);
    uint64_t seed = mix(1, rank);
    for (int i = 0; i < MOST; i++)
        out[i] = 1.0F / (float)(1 + draw(&seed, 1000));
    MPI_Comm reversed;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    for (int count = 40; count <= MOST; count *= 10) {
        print_sums(count, MPI_COMM_WORLD);
        print_sums(count, reversed);
    }
    MPI_Comm_free(&reversed);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
