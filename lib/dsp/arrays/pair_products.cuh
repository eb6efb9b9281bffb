// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/arrays/correlator.h"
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

//! Of the pairs row <= column of \p count things, in row-major order.
struct triangle {
    struct pair {
        unsigned row;
        unsigned column;
    };
    unsigned count;

    __host__ __device__ unsigned size() const { return count * (count + 1) / 2; }
    __host__ __device__ unsigned index_of(pair at) const
    {
        return at.row * (2 * count - at.row - 1) / 2 + at.column;
    }
    __host__ __device__ pair at(unsigned index) const
    {
        unsigned row = 0;
        for (; index >= count - row; ++row) {
            index -= count - row;
        }
        return { row, row + index };
    }
};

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

struct pair_products {
    static constexpr unsigned most_threads = 288; //!< for 64 inputs and 4 columns
    static constexpr unsigned stage_values = 4096;
    static constexpr unsigned in_flight = 8; //!< the steps that a thread loads at once

    //! Floats that sum this many steps, and then this many such runs, are within 7e-6
    //! even if every rounding goes the same way.
    static constexpr unsigned run_steps = 128;
    static constexpr unsigned most_steps = 32 * run_steps;

    //! Inputs 4n and 4n + 1 are in the first plane, and the other two in the second.
    struct shared {
        float4 planes[2][stage_values / 4];
    };

    const float2* in[most_correlated_inputs];
    float2* lane_sums;
    lane_layout layout;
    divider inputs;
    divider width;           //!< of a step, in columns
    unsigned columns;        //!< of all stretches
    unsigned stretch_values; //!< of each input
    unsigned steps;
    unsigned stage_steps; //!< that fit in shared memory: in_flight, or twice as many
    unsigned column_bits; //!< a tile has 2^column_bits columns
    unsigned tile_squares;
    divider square_groups; //!< the tiles that have the same columns

    __host__ __device__ unsigned threads() const
    {
        return 2 * tile_squares << column_bits;
    }

    __host__ __device__ __forceinline__ void operator()(unsigned tile, void* memory) const
    {
        shared& stage = *static_cast<shared*>(memory);
        const auto group = square_groups.divide(tile);
        const unsigned first_column = group.quotient << column_bits;
        thread_values<half_square, most_threads> halves;
        tile_loop(threads(), [&](unsigned thread) {
            halves[thread].begin(*this, thread, group.remainder, first_column);
        });
        for (unsigned step = 0; step < steps;) {
            const unsigned count = lesser(stage_steps, steps - step);
            load(stage, first_column, step, count);
            tile_barrier();
            step += count;
            tile_loop(threads(), [&](unsigned thread) {
                half_square& own = halves[thread];
                if (own.is_wanted) {
                    own.add(stage, count, step_stride());
                    if (step % run_steps == 0 || step == steps) {
                        own.hand_over(*this, step > run_steps);
                    }
                }
            });
            tile_barrier();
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
        triangle::pair corner;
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
            corner = { at.row * square_side, at.column * square_side + half * half_side };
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
        read_four(const shared& stage, unsigned place, float2* values)
        {
            GR_CUDA_UNROLL
            for (unsigned plane = 0; plane < 2; ++plane) {
                const float4 two = stage.planes[plane][place];
                values[2 * plane] = { two.x, two.y };
                values[2 * plane + 1] = { two.z, two.w };
            }
        }

        __host__ __device__ __forceinline__ void
        add(const shared& stage, unsigned steps, unsigned stride)
        {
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
                const auto is_pair = [&](unsigned column) {
                    return job.layout.is_wanted(
                        { corner.row + row, corner.column + column });
                };
                float2 earlier[half_side];
                GR_CUDA_UNROLL
                for (unsigned column = 0; column < half_side; ++column) {
                    earlier[column] =
                        adds && is_pair(column) ? kept[column * stride] : float2{};
                }
                GR_CUDA_UNROLL
                for (unsigned column = 0; column < half_side; ++column) {
                    if (is_pair(column)) {
                        kept[column * stride] = plus(earlier[column], sums[row][column]);
                    }
                    sums[row][column] = {};
                }
            }
        }
    };

    //! Stages \p count steps. Past the end of a stretch are zeros.
    __host__ __device__ __forceinline__ void
    load(shared& stage, unsigned first_column, unsigned first_step, unsigned count) const
    {
        const unsigned rounds = divide_up(count, in_flight);
        tile_loop(rounds * inputs.value() << column_bits, [&](unsigned index) {
            const unsigned column = index & ((1U << column_bits) - 1);
            const auto [round, input] = inputs.divide(index >> column_bits);
            const auto [stretch, offset] = width.divide(first_column + column);
            const unsigned end = first_column + column < columns ? stretch_values : 0;
            const unsigned step = round * in_flight;
            unsigned at = (first_step + step) * width.value() + offset;
            const float2* sample = in[input] + stretch * stretch_values + at;
            float2 values[in_flight];
            GR_CUDA_UNROLL
            for (float2& value : values) {
                value = at < end ? read_only(sample) : float2{};
                at += width.value();
                sample += width.value();
            }
            float4* place = stage.planes[input / 2 % 2] + place_of(input, column) +
                            step * step_stride();
            GR_CUDA_UNROLL
            for (const float2& value : values) {
                set_half(*place, input % 2, value);
                place += step_stride();
            }
        });
    }

    __host__ __device__ __forceinline__ static void
    set_half(float4& two, unsigned half, float2 value)
    {
#ifdef __CUDA_ARCH__
        reinterpret_cast<float2*>(&two)[half] = value;
#else
        memcpy(
            reinterpret_cast<char*>(&two) + half * sizeof(value), &value, sizeof(value));
#endif
    }
};

} // namespace gr::cuda::dsp
