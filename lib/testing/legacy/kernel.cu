// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/cuda_error.h>

// It dawdles first, so that a missing wait shows.
__global__ void add_one(const int* in, int* out, int count)
{
    __nanosleep(20'000);
    for (int index = blockIdx.x * blockDim.x + threadIdx.x; index < count;
         index += gridDim.x * blockDim.x) {
        out[index] = in[index] + 1;
    }
}

void choose_sizes(int* grid, int* block)
{
    check_cuda_errors(cudaOccupancyMaxPotentialBlockSize(grid, block, add_one));
}

void queue_add_one(
    const void* in, void* out, int count, int grid, int block, cudaStream_t stream)
{
    add_one<<<grid, block, 0, stream>>>(
        static_cast<const int*>(in), static_cast<int*>(out), count);
    check_cuda_errors(cudaGetLastError());
}
