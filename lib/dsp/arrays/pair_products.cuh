// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/arrays/correlator.h"
#include "dsp/arrays/triangle.h"
#include "dsp/common/background_copy.cuh"
#include "dsp/common/tally.cuh"
#include "dsp/common/tile_loops.cuh"

/*
 * The correlator's first kernel. It sees a stretch of vectors as fewer and wider steps:
 * `lanes` vectors side by side, so that few channels still fill the GPU. A *column* is
 * one channel of one lane of one stretch, and gets sums of its own.
 *
 * The matrix of pairs is cut into squares of 8 x 8, of which those on and above the
 * diagonal are summed. A thread has half of a square, for one column, in its registers. A
 * tile has some squares and some columns, and its threads share the samples through
 * shared memory.
 */
namespace gr::cuda::dsp {

constexpr unsigned square_side = 8;
constexpr unsigned half_side = square_side / 2;
constexpr unsigned half_square_cells = square_side * half_side;

//! Where a lane's sums lie: by cell of a half square, square, channel and half.
struct lane_layout {
    unsigned inputs;
    triangle squares;
    divider channels;

    lane_layout(unsigned inputs, unsigned channels)
        : inputs(inputs), squares{ divide_up(inputs, square_side) }, channels(channels)
    {
    }

    //! From one cell of a half square to the next.
    __host__ __device__ unsigned cell_stride() const
    {
        return squares.size() * channels.value() * 2;
    }
    __host__ __device__ unsigned size() const
    {
        return half_square_cells * cell_stride();
    }

    //! A square on the diagonal or at the edge has cells that are no such pair.
    __host__ __device__ bool is_wanted(triangle::pair at) const
    {
        return at.row <= at.column && at.column < inputs;
    }
};

//! An atomic addition, since a thread need not wait for one as it must for a load.
__host__ __device__ __forceinline__ void add_unawaited(float2& sum, float2 term)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010
    atomicAdd(&sum, term);
#else
    add_to_tally(sum.x, term.x);
    add_to_tally(sum.y, term.y);
#endif
}

struct pair_products {
    static constexpr unsigned most_threads = 288; //!< for 64 inputs and 4 columns
    static constexpr unsigned stage_values = 4096;
    static constexpr unsigned least_stage_steps = 4;

    //! Floats that sum this many steps, and then this many such runs, are within 1e-5
    //! even if every rounding goes the same way.
    static constexpr unsigned run_steps = 64;
    static constexpr unsigned most_steps = 32 * run_steps;

    //! Inputs 4n and 4n + 1 are in the first plane, and the other two in the second.
    struct staged_steps {
        float4 planes[2][stage_values / 4];
    };
    using both_stages = staged_steps[2]; //!< one is filled while the other is summed

    const float2* in[most_kernel_inputs];
    float2* lane_sums;
    lane_layout layout;
    divider width;           //!< of a step, in columns
    unsigned columns;        //!< of all stretches
    unsigned stretch_values; //!< of each input
    unsigned steps;
    unsigned stage_steps; //!< a power of two
    unsigned column_bits; //!< a tile has 2^column_bits columns
    unsigned tile_squares;
    divider square_groups; //!< the tiles that have the same columns

    __host__ __device__ unsigned threads() const
    {
        return 2 * tile_squares << column_bits;
    }

    __host__ __device__ __forceinline__ void operator()(unsigned tile, void* memory) const
    {
        auto* stages = static_cast<staged_steps*>(memory);
        const auto group = square_groups.divide(tile);
        const unsigned first_column = group.quotient << column_bits;
        thread_values<half_square, most_threads> halves;
        tile_loop(threads(), [&](unsigned thread) {
            halves[thread].begin(*this, thread, group.remainder, first_column);
        });
        load(stages[0], first_column, 0);
        for (unsigned step = 0, turn = 0; step < steps; turn ^= 1) {
            finish_copies();
            tile_barrier();
            const unsigned count = lesser(stage_steps, steps - step);
            step += count;
            if (step < steps) {
                load(stages[turn ^ 1], first_column, step);
            }
            tile_loop(threads(), [&](unsigned thread) {
                half_square& own = halves[thread];
                if (own.is_wanted) {
                    own.add(stages[turn], count, step_stride());
                    if (step % run_steps == 0 || step == steps) {
                        own.hand_over(*this, step > run_steps);
                    }
                }
            });
        }
    }

private:
    //! In a plane, the samples lie by step, eighth input, column and fourth input.
    __host__ __device__ unsigned step_stride() const
    {
        return 2 * layout.squares.count << column_bits;
    }
    __host__ __device__ unsigned place_of(unsigned input, unsigned column) const
    {
        return 2 * ((input / square_side << column_bits) + column) +
               input / half_side % 2;
    }

    struct half_square {
        float2 sums[square_side][half_side];
        unsigned row_place;
        unsigned column_place;
        unsigned first_sum;
        bool is_wanted;

        __host__ __device__ __forceinline__ void begin(const pair_products& job,
                                                       unsigned thread,
                                                       unsigned square_group,
                                                       unsigned first_column)
        {
            const lane_layout& layout = job.layout;
            const unsigned half = thread % 2;
            const unsigned column = thread / 2 & ((1U << job.column_bits) - 1);
            const unsigned square =
                square_group * job.tile_squares + (thread / 2 >> job.column_bits);
            const bool has_square = square < layout.squares.size();
            const triangle::pair at = layout.squares.at(has_square ? square : 0);
            const triangle::pair corner{ at.row * square_side,
                                         at.column * square_side + half * half_side };
            row_place = job.place_of(corner.row, column);
            column_place = job.place_of(corner.column, column);
            const auto [lane, channel] = layout.channels.divide(first_column + column);
            first_sum = lane * layout.size() +
                        (square * layout.channels.value() + channel) * 2 + half;
            is_wanted = has_square && first_column + column < job.columns &&
                        corner.column < layout.inputs;
            GR_CUDA_UNROLL
            for (unsigned cell = 0; cell < half_square_cells; ++cell) {
                sums[cell / half_side][cell % half_side] = {};
            }
        }

        __host__ __device__ __forceinline__ static void
        read_four(const staged_steps& stage, unsigned place, float2* values)
        {
            GR_CUDA_UNROLL
            for (unsigned plane = 0; plane < 2; ++plane) {
                const float4 two = stage.planes[plane][place];
                values[2 * plane] = { two.x, two.y };
                values[2 * plane + 1] = { two.z, two.w };
            }
        }

        __host__ __device__ __forceinline__ void
        add(const staged_steps& stage, unsigned steps, unsigned stride)
        {
#ifdef __CUDA_ARCH__
#pragma unroll 2
#endif
            for (unsigned place = 0; place < steps * stride; place += stride) {
                float2 rows[square_side];
                float2 columns[half_side];
                read_four(stage, place + column_place, columns);
                read_four(stage, place + row_place, rows);
                read_four(stage, place + row_place + 1, rows + half_side);
                GR_CUDA_UNROLL
                for (unsigned cell = 0; cell < half_square_cells; ++cell) {
                    const unsigned row = cell / half_side;
                    const unsigned column = cell % half_side;
                    sums[row][column] = add_product(
                        sums[row][column], rows[row], conjugate(columns[column]));
                }
            }
        }

        //! Moves a run's sums to the lane's, which no other thread touches.
        __host__ __device__ __forceinline__ void hand_over(const pair_products& job,
                                                           bool adds)
        {
            const unsigned stride = job.layout.cell_stride();
            GR_CUDA_UNROLL
            for (unsigned row = 0; row < square_side; ++row) {
                float2* kept = job.lane_sums + first_sum + row * half_side * stride;
                GR_CUDA_UNROLL
                for (unsigned column = 0; column < half_side; ++column) {
                    if (adds) {
                        add_unawaited(kept[column * stride], sums[row][column]);
                    } else {
                        kept[column * stride] = sums[row][column];
                    }
                    sums[row][column] = {};
                }
            }
        }
    };

    //! Past the end of a stretch are zeros.
    __host__ __device__ __forceinline__ void
    load(staged_steps& stage, unsigned first_column, unsigned first_step) const
    {
        tile_loop(layout.inputs << column_bits, [&](unsigned index) {
            const unsigned column = index & ((1U << column_bits) - 1);
            const unsigned input = index >> column_bits;
            const auto [stretch, offset] =
                width.divide(lesser(first_column + column, columns - 1));
            const float2* samples = in[input] + stretch * stretch_values;
            auto* place = reinterpret_cast<char*>(stage.planes[input / 2 % 2] +
                                                  place_of(input, column)) +
                          input % 2 * sizeof(float2);
            unsigned at = first_step * width.value() + offset;
            const unsigned stride = step_stride() * sizeof(float4);
            unsigned left = stage_steps;
            for (const float2* sample = samples + at;
                 left > 0 &&
                 at + (least_stage_steps - 1) * width.value() < stretch_values;
                 left -= least_stage_steps) {
                GR_CUDA_UNROLL
                for (unsigned step = 0; step < least_stage_steps; ++step) {
                    begin_copy(place, sample);
                    sample += width.value();
                    place += stride;
                }
                at += least_stage_steps * width.value();
            }
            GR_CUDA_NO_UNROLL
            for (; left > 0; --left, at += width.value(), place += stride) {
                if (at < stretch_values) {
                    begin_copy(place, samples + at);
                } else {
                    memset(__builtin_assume_aligned(place, sizeof(float2)),
                           0,
                           sizeof(float2));
                }
            }
        });
    }
};

} // namespace gr::cuda::dsp
