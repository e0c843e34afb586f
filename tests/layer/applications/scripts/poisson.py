"""Solve Poisson's equation with PETSc: poisson.py SIDE SOLVERS [PETSc's options]

Each solver has a matrix of its own, and all of them stay alive to the end. With the option -leak
they are never destroyed.
"""
import sys

import petsc4py  # type: ignore[import]

petsc4py.init(sys.argv)
from petsc4py import PETSc  # noqa: E402


def laplacian(side: int) -> PETSc.Mat:
    matrix = PETSc.Mat().createAIJ([side * side] * 2, nnz=5)
    for row in range(*matrix.getOwnershipRange()):
        y, x = divmod(row, side)
        columns = [j * side + i for i, j in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
                   if 0 <= i < side and 0 <= j < side]
        matrix.setValues(row, [row, *columns], [4.0] + [-1.0] * len(columns))
    matrix.assemble()
    return matrix


def new_solver(matrix: PETSc.Mat) -> PETSc.KSP:
    solver = PETSc.KSP().create()
    solver.setOperators(matrix)
    solver.setTolerances(rtol=1e-11)
    solver.setFromOptions()
    solver.setUp()
    return solver


def solve(solver: PETSc.KSP) -> float:
    """Check the residual for a right side of ones, and return the norm of the solution."""
    matrix = solver.getOperators()[0]
    solution, ones = matrix.createVecs()
    ones.set(1.0)
    solver.solve(ones, solution)
    assert (matrix * solution - ones).norm() < 1e-6 * ones.norm()
    return float(solution.norm())


def main() -> None:
    first = laplacian(int(sys.argv[1]))
    solvers = []
    for number in range(int(sys.argv[2])):
        matrix = first.copy()
        matrix.shift(number / 100)
        solvers.append(new_solver(matrix))
    PETSc.Sys.Print("result", sum(map(solve, solvers)))
    for solver in solvers:
        if PETSc.Options().getBool("leak", False):
            solver.incRef()
        else:
            solver.destroy()


main()
