// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/sources/noise.h"

#include "dsp/common/numbers.h"
#include "dsp/sources/random.cuh"
#include "dsp/sources/value_groups.cuh"

namespace gr::cuda::dsp {
namespace {

__host__ __device__ float laplacian(uint32_t bits)
{
    return (bits & 1) != 0 ? exponential(bits) : -exponential(bits);
}

__host__ __device__ float impulse(uint32_t bits)
{
    constexpr float threshold = 9;
    const float size = 1.41421356F * exponential(bits);
    return size > threshold ? size : 0;
}

template <class T>
struct four_values {
    noise source;

    __host__ __device__ float2 pair(uint32_t a, uint32_t b) const
    {
        const float scale = source.scale;
        if (source.shape == distribution::uniform) {
            return { scale * symmetric_unit(a), scale * symmetric_unit(b) };
        }
        if (source.shape == distribution::gaussian) {
            return gaussian_pair(scale, a, b);
        }
        return source.shape == distribution::laplacian
                   ? float2{ scale * laplacian(a), scale * laplacian(b) }
                   : float2{ scale * impulse(a), scale * impulse(b) };
    }

    __host__ __device__ auto operator()(uint64_t counter) const
    {
        const uint4 bits = random_bits(source.seed, counter);
        const float2 low = pair(bits.x, bits.y);
        const float2 high = pair(bits.z, bits.w);
        if constexpr (std::is_class_v<T>) {
            return value_group<T>{ { low, high } };
        } else {
            return value_group<T, 4>{ { truncated<T>(low.x),
                                        truncated<T>(low.y),
                                        truncated<T>(high.x),
                                        truncated<T>(high.y) } };
        }
    }
};

} // namespace

template <class T>
void generate(
    const noise& source, uint64_t first, T* out, size_t count, cudaStream_t stream)
{
    write_groups(four_values<T>{ source }, first, out, count, stream);
}

template <class T>
T noise_sample(const noise& source, uint64_t number)
{
    constexpr unsigned size = std::is_class_v<T> ? 2 : 4;
    return four_values<T>{ source }(number / size).values[number % size];
}

template void generate(const noise&, uint64_t, float2*, size_t, cudaStream_t);
template void generate(const noise&, uint64_t, float*, size_t, cudaStream_t);
template void generate(const noise&, uint64_t, int16_t*, size_t, cudaStream_t);
template void generate(const noise&, uint64_t, int32_t*, size_t, cudaStream_t);
template float2 noise_sample(const noise&, uint64_t);
template float noise_sample(const noise&, uint64_t);
template int16_t noise_sample(const noise&, uint64_t);
template int32_t noise_sample(const noise&, uint64_t);

} // namespace gr::cuda::dsp
