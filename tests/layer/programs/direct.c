/* The visitor as an ordinary program. */
#include "visitor.h"

int main(int argc, char **argv)
{
    return visit(argc, argv);
}
