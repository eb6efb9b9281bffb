// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"
#include "docs.h"

#include <gnuradio/cuda/matrix_interleaver.h>

namespace gr::cuda::bindings {

void bind_matrix_interleaver(py::module_& m)
{
    bind_class<matrix_interleaver>(m, "matrix_interleaver", docs::matrix_interleaver)
        .def(py::init([](int64_t itemsize, int rows, int cols, bool deint) {
                 // The stock block is in Python, where a negative size is a ValueError.
                 return matrix_interleaver::make(itemsize, rows, cols, deint);
             }),
             "itemsize"_a,
             "rows"_a = 1,
             "cols"_a = 1,
             "deint"_a = false)
        .def("set_rowsandcols",
             &matrix_interleaver::set_rowsandcols,
             "rows"_a,
             "cols"_a,
             "deint"_a);
}

} // namespace gr::cuda::bindings
