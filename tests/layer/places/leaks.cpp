// A constructor that makes a communicator, with no destructor that frees it.
#include <mpi.h>

namespace ocean
{

class Grid
{
public:
    explicit Grid(int colour)
    {
        MPI_Comm_split(MPI_COMM_WORLD, colour, 0, &comm); // @leak
    }

private:
    MPI_Comm comm = MPI_COMM_NULL;
};

} // namespace ocean

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (int i = 0; i < 7; i++)
        const ocean::Grid grid(argc); // @main
    return MPI_Finalize();
}
