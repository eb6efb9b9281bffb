// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/arrays/correlator.h"

#include "dsp/arrays/pair_products.cuh"
#include "dsp/common/reduce.cuh"
#include "dsp/common/tiles.cuh"

namespace gr::cuda::dsp {
namespace {

// Two tiles share a multiprocessor. But asked for that, ptxas 13.0 spills registers.
__global__ void __launch_bounds__(pair_products::most_threads, 1)
    pair_products_kernel(const __grid_constant__ pair_products job)
{
    extern __shared__ __align__(16) float2 tile_memory[];
    job(blockIdx.x, tile_memory);
}

//! Sums each cell over the lanes of its stretch, and puts it in the output's order.
struct merge_lanes {
    using partial = compensated_complex;
    struct cell {
        const float2* in_first_lane; //!< null if it is no wanted pair
        unsigned output;
        bool is_power;
    };

    const float2* lane_sums;
    lane_layout layout;
    divider lane_size;
    divider squares;
    unsigned lanes;
    const compensated_complex* earlier; //!< null at the start of a sum
    compensated_complex* pending;       //!< null at its end
    float2* sums;

    __host__ __device__ cell locate(unsigned number) const
    {
        const auto [stretch, in_lane] = lane_size.divide(number);
        const auto [cell_and_square, channel] = layout.channels.divide(in_lane / 2);
        const auto [in_half, square] = squares.divide(cell_and_square);
        const triangle::pair corner = layout.squares.at(square);
        const triangle::pair at{ corner.row * square_side + in_half / half_side,
                                 corner.column * square_side + in_lane % 2 * half_side +
                                     in_half % half_side };
        const triangle pairs{ layout.inputs };
        return { layout.is_wanted(at)
                     ? lane_sums + stretch * lanes * lane_size.value() + in_lane
                     : nullptr,
                 (stretch * layout.channels.value() + channel) * pairs.size() +
                     pairs.index_of(at),
                 at.row == at.column };
    }
    __host__ __device__ partial term(const cell& at, unsigned lane) const
    {
        return widened(at.in_first_lane != nullptr
                           ? at.in_first_lane[lane * lane_size.value()]
                           : float2{});
    }
    __host__ __device__ partial merge(partial a, partial b) const { return plus(a, b); }
    __host__ __device__ void store(unsigned number, partial sum) const
    {
        const cell at = locate(number);
        if (at.in_first_lane == nullptr) {
            return;
        }
        sum = earlier != nullptr ? plus(earlier[at.output], sum) : sum;
        if (pending != nullptr) {
            pending[at.output] = sum;
        } else { // a fused product leaves its rounding in a power's imaginary part
            sums[at.output] = { sum.x.high, at.is_power ? 0 : sum.y.high };
        }
    }
};

//! How the squares and columns are dealt to tiles.
struct tile_shape {
    unsigned groups;
    unsigned squares;
    unsigned column_bits = 0;
    unsigned stage_steps;

    // It has a sector's columns if shared memory allows, and more if it has threads left.
    explicit tile_shape(const triangle& all)
    {
        const auto steps_with = [&](unsigned bits) {
            return pair_products::stage_values / (all.count * square_side << bits);
        };
        const auto squares_with = [](unsigned bits) {
            return pair_products::most_threads / 2 >> bits;
        };
        while (steps_with(column_bits + 1) >= pair_products::least_stage_steps &&
               (column_bits < 2 || squares_with(column_bits + 1) >= all.size())) {
            ++column_bits;
        }
        groups = divide_up(all.size(), squares_with(column_bits));
        squares = divide_up(all.size(), groups);
        stage_steps = 1U << (bits_for(steps_with(column_bits) + 1) - 1);
    }

    //! Those of the tiles that fill the device twice. More would only make more sums.
    unsigned ample_columns() const
    {
        static const unsigned processors =
            active_backend().is_gpu() ? device_properties().multiProcessorCount : 1;
        const unsigned resident =
            2 * pair_products::most_threads /
            (divide_up(2 * squares << column_bits, warp_threads) * warp_threads);
        return 2 * processors * std::min(resident, 3U) / groups << column_bits;
    }
};

} // namespace

correlator::correlator(unsigned inputs, unsigned channels, uint64_t length)
    : d_inputs(inputs),
      d_channels(channels),
      d_length(length),
      d_pending_sums(size_t{ channels } * triangle{ inputs }.size())
{
    if (active_backend().is_gpu()) {
        allow_shared_bytes(reinterpret_cast<const void*>(pair_products_kernel),
                           sizeof(pair_products::both_stages));
    }
}

void correlator::run(input_list inputs,
                     unsigned vectors,
                     float2* sums,
                     cudaStream_t stream)
{
    constexpr unsigned most_lane_sums = 1 << 23;
    const unsigned most_stretches =
        std::max(most_lane_sums / lane_layout(d_inputs, d_channels).size(), 1U);
    for (unsigned done = 0; done < vectors;) {
        const unsigned left = vectors - done;
        const auto length =
            static_cast<unsigned>(std::min<uint64_t>(left, d_length - d_pending));
        const unsigned count =
            length == d_length ? std::min(left / length, most_stretches) : 1;
        add(inputs, { done, count, length }, sums, stream);
        done += count * length;
        d_pending = (d_pending + length) % d_length;
        sums += d_pending == 0
                    ? size_t{ count } * d_channels * triangle{ d_inputs }.size()
                    : 0;
    }
}

void correlator::add(input_list inputs, stretches part, float2* sums, cudaStream_t stream)
{
    constexpr unsigned least_steps = 32;
    const lane_layout layout(d_inputs, d_channels);
    const tile_shape shape(layout.squares);
    const unsigned lanes = std::clamp(shape.ample_columns() / (part.count * d_channels),
                                      divide_up(part.vectors, pair_products::most_steps),
                                      divide_up(part.vectors, least_steps));
    pair_products job{ {},
                       d_lane_sums.at_least(part.count * lanes * layout.size(), stream),
                       layout,
                       divider(lanes * d_channels),
                       part.count * lanes * d_channels,
                       part.vectors * d_channels,
                       divide_up(part.vectors, lanes),
                       shape.stage_steps,
                       shape.column_bits,
                       shape.squares,
                       divider(shape.groups) };
    for (unsigned input = 0; input < d_inputs; ++input) {
        job.in[input] = static_cast<const float2*>(inputs.pointers[input]) +
                        part.first_vector * d_channels;
    }
    const unsigned tiles = divide_up(job.columns, 1U << shape.column_bits) * shape.groups;
    launch(
        stream,
        [&] {
            pair_products_kernel<<<tiles,
                                   job.threads(),
                                   sizeof(pair_products::both_stages),
                                   stream>>>(job);
        },
        [=] { each_tile_on_cpu(tiles, sizeof(pair_products::both_stages), job); });

    const bool completes = d_pending + part.vectors == d_length;
    reduce(merge_lanes{ job.lane_sums,
                        layout,
                        divider(layout.size()),
                        divider(layout.squares.size()),
                        lanes,
                        d_pending > 0 ? d_pending_sums.data() : nullptr,
                        completes ? nullptr : d_pending_sums.data(),
                        sums },
           part.count * layout.size(),
           lanes,
           2 * d_channels,
           stream);
}

} // namespace gr::cuda::dsp
