/* An empty stand-in for CUDA's driver, with its file name and its first function. */
int cuInit(unsigned flags);

int cuInit(unsigned flags)
{
    return (int)flags;
}
