// Eigen's matrices and views as buffers.
#ifndef LWGRP_TESTS_CPP_EIGEN_HPP
#define LWGRP_TESTS_CPP_EIGEN_HPP

#include "check.hpp"

#include <Eigen/Core>

static_assert(!std::is_convertible_v<Eigen::MatrixXi, lwgrp::lasting_buffer>);
static_assert(!std::is_convertible_v<Eigen::Vector3i, lwgrp::buffer>);

/// Three rows and three columns. The elements count up from `first`, in storage order.
inline Eigen::MatrixXi counting_matrix(int first)
{
    Eigen::MatrixXi matrix(3, 3);
    std::iota(matrix.data(), matrix.data() + matrix.size(), first);
    return matrix;
}

inline void eigen_views_give_their_own_elements(const lwgrp::comm &world)
{
    Eigen::MatrixXi matrix = counting_matrix(me);
    const Eigen::Map<Eigen::VectorXi, 0, Eigen::InnerStride<2>> map(matrix.data(), 3);
    CHECK(world.allreduce(matrix.row(1), MPI_MIN) == ints{1, 4, 7});
    CHECK(world.allreduce(matrix.block(1, 1, 2, 2), MPI_MIN) == ints{4, 5, 7, 8});
    CHECK(world.allreduce(matrix.block(2, 0, 1, 3), MPI_MIN) == ints{2, 5, 8});
    CHECK(world.allreduce(matrix.diagonal(), MPI_MIN) == ints{0, 4, 8});
    CHECK(world.allreduce(map, MPI_MIN) == ints{0, 2, 4});

    matrix.setConstant(me);
    world.ibcast(matrix.row(1), 0).wait();
    CHECK(ints(matrix.data(), matrix.data() + 9) == ints{me, 0, me, me, 0, me, me, 0, me});
}

inline void plain_eigen_objects_are_not_copied(const lwgrp::comm &world)
{
    Eigen::MatrixXi matrix = counting_matrix(me);
    CHECK(world.allreduce(matrix, MPI_MIN) == series(9));
    CHECK(world.allreduce(matrix.transpose(), MPI_MIN) == series(9));
    auto column = matrix.col(1);
    const lwgrp::request pending = world.irecv(column, me, 0);
    world.ssend(copies(3, -1), me, 0);
    CHECK(matrix(0, 1) == -1 && matrix(2, 1) == -1 && matrix(0, 2) == me + 6);
    world.send(series(2), me, 1);
    CHECK(world.recv<Eigen::VectorXi>(me, 1)[1] == 1);
}

#endif
