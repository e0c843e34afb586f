// A plain C++ MPI program, whose objects own communicators and whose errors are exceptions.
#include <mpi.h>

#include <cstdlib>
#include <deque>
#include <iostream>

namespace
{

struct Error {
    int code;
};

void check(int code)
{
    if (code != MPI_SUCCESS)
        throw Error{code};
}

class Communicator
{
public:
    explicit Communicator(MPI_Comm parent)
    {
        check(MPI_Comm_dup(parent, &handle));
    }
    Communicator(const Communicator &) = delete;
    Communicator &operator=(const Communicator &) = delete;
    ~Communicator()
    {
        MPI_Comm_free(&handle);
    }

    int sum(int value, MPI_Op op = MPI_SUM) const
    {
        check(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, op, handle));
        return value;
    }

private:
    MPI_Comm handle = MPI_COMM_NULL;
};

constexpr int many = 100000;

bool holds_many(int size)
{
    std::deque<Communicator> all;
    for (int i = 0; i < many; i++)
        all.emplace_back(MPI_COMM_WORLD);
    return all.front().sum(1) == size && all.back().sum(2) == 2 * size;
}

bool an_error_unwinds()
{
    try {
        Communicator(MPI_COMM_WORLD).sum(1, MPI_OP_NULL);
    } catch (const Error &error) {
        int kind = MPI_SUCCESS;
        MPI_Error_class(error.code, &kind);
        return kind == MPI_ERR_OP;
    }
    return false;
}

void throw_it(MPI_File * /*file*/, int *code, ...) // NOLINT(cert-dcl50-cpp): MPI fixes this type.
{
    throw Error{*code};
}

// The exception passes through MPI and the layer, and only on rank 0.
bool a_files_handler_may_throw(int rank, int size)
{
    MPI_Errhandler handler;
    MPI_File_create_errhandler(throw_it, &handler);
    MPI_File_set_errhandler(MPI_FILE_NULL, handler);
    MPI_Errhandler_free(&handler);
    int caught = 0;
    try {
        MPI_File file;
        if (rank == 0)
            MPI_File_open(MPI_COMM_SELF, "missing", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    } catch (const Error &) {
        caught = 1;
    }
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
    check(MPI_Allreduce(MPI_IN_PLACE, &caught, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
    return caught == 1 && Communicator(MPI_COMM_WORLD).sum(1) == size;
}

} // namespace

int main(int argc, char **argv)
try {
    int size = 0, rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const bool passed =
        an_error_unwinds() && a_files_handler_may_throw(rank, size) && holds_many(size);
    if (rank == 0)
        std::cout << "the report must say most alive at once: " << many << std::endl;
    MPI_Finalize();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const Error &error) {
    std::cerr << "an MPI call returned " << error.code << '\n';
    return EXIT_FAILURE;
}
