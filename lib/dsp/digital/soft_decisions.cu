// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/soft_decisions.h"

#include "dsp/common/launch.cuh"
#include "dsp/common/numbers.h"
#include "dsp/common/quick_math.h"
#include "dsp/digital/shared_table.h"

#include <cstring>

namespace gr::cuda::dsp {
namespace {

struct weighed_points {
    const uint4* points; //!< the bits of x and y, and the label with its first bit lowest
    unsigned count;
    float sharpness; //!< 1 / the noise power
    bool squares_distance;

    __host__ __device__ float likelihood(float2 gap) const
    {
        const float squared = power_of(gap);
        const float exponent =
            sharpness * (squares_distance ? squared : flushed_sqrt(squared));
        // Where exp() would vanish, GNU Radio goes on with a hyperbola to keep the sign.
        constexpr float steepest = 86;
        constexpr float hyperbola = 3.84745e-36F; // steepest * exp(-steepest)
        return exponent > steepest ? flushed_quotient(hyperbola, exponent)
                                   : flushed_exp(-exponent);
    }

    template <unsigned Group>
    __host__ __device__ void fill(float (&ratios)[Group], float2 z, unsigned first) const
    {
        constexpr float least = 0x1p-149F; // keeps the logarithms finite
        float ones[Group]{};
        float zeros[Group]{};
        for (unsigned index = 0; index < count; ++index) {
            const uint4 point = read_only(points + index);
            float2 place;
            memcpy(&place, &point, sizeof(place));
            const float weight = likelihood(minus(z, place));
            GR_CUDA_UNROLL
            for (unsigned bit = 0; bit < Group; ++bit) {
                if ((point.z >> first & 1U << bit) != 0) {
                    ones[bit] += weight;
                } else {
                    zeros[bit] += weight;
                }
            }
        }
        GR_CUDA_UNROLL
        for (unsigned bit = 0; bit < Group; ++bit) {
            ratios[bit] = quick_log(ones[bit] < least ? least : ones[bit]) -
                          quick_log(zeros[bit] < least ? least : zeros[bit]);
        }
    }
};

struct tabled_ratios {
    const float* table;
    unsigned bits;
    ratio_grid grid;

    // Each operation rounds as GNU Radio's does, so a sample on an edge finds its cell.
    __host__ __device__ unsigned cell_of(float x) const
    {
        const float clipped = 0.5F * (fabsf(x + grid.limit) - fabsf(x - grid.limit));
        const float half = 0.5F * static_cast<float>(grid.side - 2 * grid.border);
        const float cell =
            floorf((1 + clipped / grid.reach) * half) + static_cast<float>(grid.border);
        return static_cast<unsigned>(
            fminf(fmaxf(cell, 0), static_cast<float>(grid.side - 1)));
    }

    template <unsigned Group>
    __host__ __device__ void fill(float (&ratios)[Group], float2 z, unsigned first) const
    {
        const unsigned start = (cell_of(z.y) * grid.side + cell_of(z.x)) * bits + first;
        GR_CUDA_UNROLL
        for (unsigned bit = 0; bit < Group; ++bit) {
            ratios[bit] = read_only(table + start + bit);
        }
    }
};

//! Each index makes \p Group of one symbol's ratios, which share their work and a store.
template <class Source, unsigned Group>
struct write_ratios {
    struct alignas(sizeof(float) * (Group == 3 ? 1 : Group)) group {
        float ratios[Group];
    };
    Source source;
    divider groups;
    const float2* in;
    float* out;

    __host__ __device__ void operator()(unsigned index) const
    {
        const auto [symbol, part] = groups.divide(index);
        group result;
        source.fill(result.ratios, read_only(in + symbol), part * Group);
        reinterpret_cast<group*>(out)[index] = result;
    }
};

//! Takes the largest group, up to \p Group, that suits \p bits and the output's address.
template <unsigned Group, class Source>
void queue_ratios(const Source& source,
                  unsigned bits,
                  const float2* in,
                  float* out,
                  unsigned count,
                  cudaStream_t stream)
{
    using body = write_ratios<Source, Group>;
    if constexpr (Group > 1) {
        if (bits % Group != 0 ||
            reinterpret_cast<uintptr_t>(out) % alignof(typename body::group) != 0) {
            return queue_ratios<Group - 1>(source, bits, in, out, count, stream);
        }
    }
    for_each_index<2>(body{ source, divider(bits / Group), in, out },
                      size_t{ count } * (bits / Group),
                      stream);
}

template <class Source, class Table>
soft_decider soft_decider_of(const Source& source, unsigned bits, const Table& table)
{
    return [source, bits, kept = table](
               const float2* in, float* out, unsigned count, cudaStream_t stream) {
        queue_ratios<4>(source, bits, in, out, count, stream);
    };
}

} // namespace

soft_decider weigh_points(const std::vector<float2>& points,
                          const std::vector<int>& labels,
                          unsigned bits,
                          const likelihood_model& model)
{
    std::vector<uint4> packed(points.size());
    for (size_t index = 0; index < points.size(); ++index) {
        memcpy(&packed[index], &points[index], sizeof(float2));
        for (unsigned bit = 0; bit < bits; ++bit) {
            packed[index].z = packed[index].z << 1 | (labels[index] >> bit & 1);
        }
    }
    const shared_table table(packed);
    const weighed_points source{ table.data(),
                                 static_cast<unsigned>(points.size()),
                                 1 / model.noise_power,
                                 model.squares_distance };
    return soft_decider_of(source, bits, table);
}

soft_decider
look_up_ratios(const std::vector<float>& ratios, unsigned bits, const ratio_grid& grid)
{
    const shared_table table(ratios);
    return soft_decider_of(tabled_ratios{ table.data(), bits, grid }, bits, table);
}

} // namespace gr::cuda::dsp
