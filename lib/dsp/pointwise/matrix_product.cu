// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/pointwise/matrix_product.h"

#include "dsp/common/launch.cuh"
#include "dsp/common/numbers.h"

#include <algorithm>

namespace gr::cuda::dsp {
namespace {

//! A square of the matrix, which travels with the launch. Unused ports are null.
template <class T, unsigned Size>
struct matrix_square {
    T weights[Size][Size];
    const T* in[Size];
    T* out[Size];
    bool adds; //!< to what the squares on its left have written
    unsigned count;

    // A thread takes several values, and loads them all before it stores any.
    static constexpr unsigned per_thread = 32 / sizeof(T) * 2 / Size;

    __host__ __device__ void operator()(size_t thread) const
    {
        const auto first = static_cast<unsigned>(
            thread / warp_threads * warp_threads * per_thread + thread % warp_threads);
        T values[per_thread][Size];
        GR_CUDA_UNROLL
        for (unsigned turn = 0; turn < per_thread; ++turn) {
            const unsigned index = first + turn * warp_threads;
            GR_CUDA_UNROLL
            for (unsigned column = 0; column < Size; ++column) {
                values[turn][column] =
                    in[column] != nullptr && index < count ? in[column][index] : T{};
            }
        }
        GR_CUDA_UNROLL
        for (unsigned row = 0; row < Size; ++row) {
            GR_CUDA_UNROLL
            for (unsigned turn = 0; turn < per_thread; ++turn) {
                const unsigned index = first + turn * warp_threads;
                if (out[row] != nullptr && index < count) {
                    T sum = adds ? out[row][index] : T{};
                    GR_CUDA_UNROLL
                    for (unsigned column = 0; column < Size; ++column) {
                        sum =
                            add_product(sum, values[turn][column], weights[row][column]);
                    }
                    out[row][index] = sum;
                }
            }
        }
    }
};

template <unsigned Size, class T>
void multiply_in_squares(const std::vector<std::vector<T>>& matrix,
                         input_list inputs,
                         output_list outputs,
                         unsigned count,
                         cudaStream_t stream)
{
    using square = matrix_square<T, Size>;
    const unsigned threads =
        divide_up(count, square::per_thread * warp_threads) * warp_threads;
    for (size_t top = 0; top < outputs.count; top += Size) {
        for (size_t left = 0; left < inputs.count; left += Size) {
            square part{ {}, {}, {}, left > 0, count };
            for (size_t row = 0; row < std::min<size_t>(Size, outputs.count - top);
                 ++row) {
                part.out[row] = static_cast<T*>(outputs.pointers[top + row]);
                for (size_t column = 0;
                     column < std::min<size_t>(Size, inputs.count - left);
                     ++column) {
                    part.in[column] =
                        static_cast<const T*>(inputs.pointers[left + column]);
                    part.weights[row][column] = matrix[top + row][left + column];
                }
            }
            for_each_index(part, threads, stream);
        }
    }
}

} // namespace

template <class T>
void multiply_by_matrix(const std::vector<std::vector<T>>& matrix,
                        input_list inputs,
                        output_list outputs,
                        unsigned count,
                        cudaStream_t stream)
{
    if (std::max(inputs.count, outputs.count) <= 2) {
        multiply_in_squares<2>(matrix, inputs, outputs, count, stream);
    } else {
        multiply_in_squares<largest_matrix_square>(
            matrix, inputs, outputs, count, stream);
    }
}

template void multiply_by_matrix(const std::vector<std::vector<float>>&,
                                 input_list,
                                 output_list,
                                 unsigned,
                                 cudaStream_t);
template void multiply_by_matrix(const std::vector<std::vector<float2>>&,
                                 input_list,
                                 output_list,
                                 unsigned,
                                 cudaStream_t);

} // namespace gr::cuda::dsp
