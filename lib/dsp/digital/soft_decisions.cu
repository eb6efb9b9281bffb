// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/soft_decisions.h"

#include "dsp/common/numbers.h"
#include "dsp/common/quick_math.h"
#include "dsp/common/tiles.cuh"
#include "dsp/digital/shared_table.h"

#include <array>
#include <cstring>
#include <numeric>

namespace gr::cuda::dsp {
namespace {

struct point_weight {
    float sharpness; //!< 1 / the noise power
    bool squares_distance;

    __host__ __device__ float operator()(float2 gap) const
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
};

__host__ __device__ float log_ratio(float ones, float zeros)
{
    constexpr float least = 0x1p-149F; // keeps the logarithms finite
    return quick_log(ones < least ? least : ones) -
           quick_log(zeros < least ? least : zeros);
}

template <unsigned Count>
struct alignas(sizeof(float) * (Count == 3 ? 1 : Count)) ratio_group {
    float ratios[Count];
};

template <unsigned Count>
bool suits_groups_of(const float* out)
{
    return reinterpret_cast<uintptr_t>(out) % alignof(ratio_group<Count>) == 0;
}

struct weighed_points {
    const uint4* points; //!< the bits of x and y, and the label with its first bit lowest
    unsigned count;
    point_weight likelihood;

    template <unsigned Group>
    __host__ __device__ void fill(float (&ratios)[Group], float2 z, unsigned first) const
    {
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
            ratios[bit] = log_ratio(ones[bit], zeros[bit]);
        }
    }
};

// With one point for each label, and those in order, the bits share a tree of sums.
template <unsigned Bits>
struct weigh_labels {
    static constexpr unsigned resident_tiles = 0;
    static constexpr unsigned per_thread = 2;
    static constexpr unsigned own_symbols = block_threads * per_thread;
    float2 points[1U << Bits];
    point_weight likelihood;
    bool tries_quickly;
    const float2* in;
    ratio_group<Bits>* out;
    unsigned count;

    struct bit_sums {
        float zeros[Bits];
        float ones[Bits];
    };

    //! The total weight of the labels whose first \p Bit bits are \p Prefix.
    template <unsigned Bit = 0, unsigned Prefix = 0, class Weigh>
    __host__ __device__ __forceinline__ float
    sum_up(float2 z, const Weigh& weigh, bit_sums& sums) const
    {
        if constexpr (Bit == Bits) {
            return weigh(minus(z, points[Prefix]));
        } else {
            const float zero = sum_up<Bit + 1, 2 * Prefix>(z, weigh, sums);
            const float one = sum_up<Bit + 1, 2 * Prefix + 1>(z, weigh, sums);
            sums.zeros[Bit] = Prefix == 0 ? zero : sums.zeros[Bit] + zero;
            sums.ones[Bit] = Prefix == 0 ? one : sums.ones[Bit] + one;
            return zero + one;
        }
    }

    //! With no hyperbola. Fails if a sum is so small that its terms would be on that.
    __host__ __device__ bool fill_quickly(ratio_group<Bits>& result, float2 z) const
    {
        constexpr float ln_2 = 0.693147181F;
        const float slope = likelihood.sharpness * (-1 / ln_2);
        bit_sums sums;
        float least = sum_up(
            z, [&](float2 gap) { return flushed_exp2(slope * power_of(gap)); }, sums);
        GR_CUDA_UNROLL
        for (unsigned bit = 0; bit < Bits; ++bit) {
            least = fminf(least, fminf(sums.zeros[bit], sums.ones[bit]));
            result.ratios[bit] =
                ln_2 * (flushed_log2(sums.ones[bit]) - flushed_log2(sums.zeros[bit]));
        }
        return least > 1e-30F; // the hyperbola stays below 5e-38
    }

    __host__ __device__ void operator()(unsigned tile, void* /*no memory*/) const
    {
        const unsigned first = tile * own_symbols;
        tile_copy<per_thread>(
            count - first < own_symbols ? count - first : own_symbols,
            [&](unsigned symbol) { return read_only(in + (first + symbol)); },
            [&](unsigned symbol, float2 z) {
                ratio_group<Bits> result;
                if (!tries_quickly || !fill_quickly(result, z)) {
                    bit_sums sums;
                    sum_up(z, likelihood, sums);
                    GR_CUDA_UNROLL
                    for (unsigned bit = 0; bit < Bits; ++bit) {
                        result.ratios[bit] = log_ratio(sums.ones[bit], sums.zeros[bit]);
                    }
                }
                out[first + symbol] = result;
            });
    }
};

//! \p points are by label. \p general serves where the output's address does not suit.
template <unsigned Bits>
soft_decider weigh_by_label(const std::vector<float2>& points,
                            const point_weight& likelihood,
                            const soft_decider& general)
{
    weigh_labels<Bits> weigher{ {}, likelihood, false, nullptr, nullptr, 0 };
    std::copy(points.begin(), points.end(), weigher.points);
    // With little noise it fails even on the points themselves, and would only add work.
    weigher.tries_quickly = likelihood.squares_distance &&
                            std::all_of(points.begin(), points.end(), [&](float2 point) {
                                ratio_group<Bits> unused{};
                                return weigher.fill_quickly(unused, point);
                            });
    return [=](const float2* in, float* out, unsigned count, cudaStream_t stream) {
        if (!suits_groups_of<Bits>(out)) {
            return general(in, out, count, stream);
        }
        weigh_labels<Bits> body = weigher;
        body.in = in;
        body.out = reinterpret_cast<ratio_group<Bits>*>(out);
        body.count = count;
        for_each_tile(body, divide_up(count, body.own_symbols), 0, stream);
    };
}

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
    Source source;
    divider groups;
    const float2* in;
    float* out;

    __host__ __device__ void operator()(unsigned index) const
    {
        const auto [symbol, part] = groups.divide(index);
        ratio_group<Group> result;
        source.fill(result.ratios, read_only(in + symbol), part * Group);
        reinterpret_cast<ratio_group<Group>*>(out)[index] = result;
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
        if (bits % Group != 0 || !suits_groups_of<Group>(out)) {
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
    const auto count = static_cast<unsigned>(points.size());
    const point_weight likelihood{ 1 / model.noise_power, model.squares_distance };
    const soft_decider general =
        soft_decider_of(weighed_points{ table.data(), count, likelihood }, bits, table);

    std::vector<int> each_label(size_t{ 1 } << bits);
    std::iota(each_label.begin(), each_label.end(), 0);
    const std::array by_bits{
        weigh_by_label<1>, weigh_by_label<2>, weigh_by_label<3>, weigh_by_label<4>
    };
    if (bits > by_bits.size() || count != each_label.size() ||
        !std::is_permutation(
            labels.begin(), labels.end(), each_label.begin(), each_label.end())) {
        return general;
    }
    std::vector<float2> by_label(count);
    for (unsigned index = 0; index < count; ++index) {
        by_label[labels[index]] = points[index];
    }
    return by_bits[bits - 1](by_label, likelihood, general);
}

soft_decider
look_up_ratios(const std::vector<float>& ratios, unsigned bits, const ratio_grid& grid)
{
    const shared_table table(ratios);
    return soft_decider_of(tabled_ratios{ table.data(), bits, grid }, bits, table);
}

} // namespace gr::cuda::dsp
