// SPDX-License-Identifier: GPL-3.0-or-later
#include "testing/kernels.h"

#include "dsp/common/indexing.h"
#include "dsp/common/launch.cuh"

#include <chrono>
#include <stdexcept>
#include <thread>

namespace gr::cuda::testing {
namespace {

__device__ uint64_t nanoseconds()
{
    uint64_t now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

__global__ void stall_kernel(unsigned microseconds)
{
    const uint64_t end = nanoseconds() + uint64_t{ microseconds } * 1000;
    while (nanoseconds() < end) {
    }
}

__global__ void fault_kernel(int* nowhere) { *nowhere = 1; }

// Under compute-sanitizer, one thread would take most of a second over a long item.
struct mix_in_pieces {
    static constexpr size_t piece_bytes = 64;
    mix job;
    size_t pieces = dsp::divide_up(job.item_size, piece_bytes);

    __host__ __device__ void operator()(size_t index) const
    {
        const size_t begin = index % pieces * piece_bytes;
        job.write(index / pieces, begin, dsp::lesser(begin + piece_bytes, job.item_size));
    }
};

} // namespace

void queue_mix(const mix& job, size_t items, cudaStream_t stream)
{
    const mix_in_pieces split{ job };
    if (split.pieces == 1) {
        dsp::for_each_index(job, items, stream);
    } else {
        dsp::for_each_index(split, items * split.pieces, stream);
    }
}

void queue_stall(unsigned microseconds, cudaStream_t stream)
{
    dsp::launch(
        stream,
        [&] { stall_kernel<<<1, 1, 0, stream>>>(microseconds); },
        [=] { std::this_thread::sleep_for(std::chrono::microseconds(microseconds)); });
}

void queue_fault(cudaStream_t stream)
{
    dsp::launch(
        stream,
        [&] { fault_kernel<<<1, 1, 0, stream>>>(nullptr); },
        [] { throw std::runtime_error("a planted fault"); });
}

} // namespace gr::cuda::testing
