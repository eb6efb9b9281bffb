// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"

#include <vector>

namespace gr::cuda::dsp {

//! A larger matrix takes several passes over its ports.
constexpr unsigned largest_matrix_square = 8;

//! Queues \p count values of each output: the inputs, weighted by its row of \p matrix.
template <class T>
void multiply_by_matrix(const std::vector<std::vector<T>>& matrix,
                        input_list inputs,
                        output_list outputs,
                        unsigned count,
                        cudaStream_t stream);

} // namespace gr::cuda::dsp
