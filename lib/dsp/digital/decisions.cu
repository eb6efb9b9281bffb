// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/decisions.h"

#include "dsp/common/numbers.h"
#include "dsp/digital/shared_table.h"
#include "dsp/pointwise/transform.cuh"

#include <tuple>

namespace gr::cuda::dsp {
namespace {

struct hard_decision {
    using input = float2;
    using output = uint8_t;
};

//! 0, 1 or 2 as \p a is below, at or above \p b.
__host__ __device__ unsigned order_of(float a, float b)
{
    return a > b ? 2 : a < b ? 0 : 1;
}

struct octant_decision : hard_decision {
    const uint8_t* symbols;

    __host__ __device__ uint8_t operator()(float2 z) const
    {
        return read_only(symbols + (9 * order_of(z.x, 0) + 3 * order_of(z.y, 0) +
                                    order_of(fabsf(z.x), fabsf(z.y))));
    }
};

struct grid_decision : hard_decision {
    const float2* edges; //!< the least value of each column and row, or NaN past the last
    unsigned side;       //!< the length of that table: a power of two
    unsigned rows;
    const uint8_t* symbols;

    __host__ __device__ uint8_t operator()(float2 z) const
    {
        unsigned column = 0;
        unsigned row = 0;
        for (unsigned step = side / 2; step > 0; step /= 2) {
            column += z.x >= read_only(&edges[column + step].x) ? step : 0;
            row += z.y >= read_only(&edges[row + step].y) ? step : 0;
        }
        return read_only(symbols + (column * rows + row));
    }
};

struct angle_decision : hard_decision {
    unsigned sectors;
    float width;
    const uint8_t* symbols;

    __host__ __device__ uint8_t operator()(float2 z) const
    {
        // Whole numbers often lie on a diagonal, where the last bit decides the sector.
        const bool is_diagonal = fabsf(z.x) == fabsf(z.y) && z.x != 0;
        const float diagonal = z.x > 0 ? 0.785398163F : 2.35619449F;
        const float place =
            (is_diagonal ? copysignf(diagonal, z.y) : atan2f(z.y, z.x)) / width;
        const float below = floorf(place);
        const int nearest = saturated<int>(below) + (place - below >= 0.5F ? 1 : 0);
        const unsigned sector = nearest < 0 ? nearest + sectors : nearest;
        return read_only(symbols + (sector < sectors ? sector : 0));
    }
};

//! With each product rounded, as GNU Radio has it, so that near ties fall the same way.
__host__ __device__ float squared_distance(float2 a, float2 b)
{
    const float2 gap = minus(a, b);
#ifdef __CUDA_ARCH__
    return __fadd_rn(__fmul_rn(gap.x, gap.x), __fmul_rn(gap.y, gap.y));
#else
    return power_of(gap);
#endif
}

template <class Distance>
__host__ __device__ uint8_t first_nearest(unsigned symbols, const Distance& distance_to)
{
    unsigned nearest = 0;
    float least = INFINITY;
    for (unsigned symbol = 0; symbol < symbols; ++symbol) {
        if (const float distance = distance_to(symbol); distance < least) {
            least = distance;
            nearest = symbol;
        }
    }
    return static_cast<uint8_t>(nearest);
}

struct distance_decision : hard_decision {
    const float2* points;
    unsigned symbols;

    __host__ __device__ uint8_t operator()(float2 z) const
    {
        return first_nearest(symbols, [&](unsigned symbol) {
            return squared_distance(z, read_only(points + symbol));
        });
    }
};

struct write_nearest_symbol {
    const float2* points;
    unsigned symbols;
    unsigned dimensions;
    const float2* in;
    uint8_t* out;

    __host__ __device__ void operator()(unsigned index) const
    {
        out[index] = first_nearest(symbols, [&](unsigned symbol) {
            float sum = 0;
            for (unsigned part = 0; part < dimensions; ++part) {
                sum += squared_distance(in[index * dimensions + part],
                                        points[symbol * dimensions + part]);
            }
            return sum;
        });
    }
};

template <class Decision, class... Tables>
decider decider_of(const Decision& decision, const Tables&... tables)
{
    return [decision, kept = std::tuple(tables...)](
               const float2* in, uint8_t* out, unsigned count, cudaStream_t stream) {
        transform(decision, in, out, count, stream);
    };
}

//! A value in each of the stretches that \p edges cut the line into.
std::vector<float> values_between(std::vector<float> edges)
{
    edges.insert(edges.begin(), edges.empty() ? 0 : std::nextafter(edges[0], -INFINITY));
    return edges;
}

} // namespace

decider decide_by_octant(const decision_at& decide)
{
    std::vector<uint8_t> symbols;
    for (const float real_sign : { -1.0F, 0.0F, 1.0F }) {
        for (const float imag_sign : { -1.0F, 0.0F, 1.0F }) {
            for (const float real_size : { 0.5F, 1.0F, 2.0F }) {
                symbols.push_back(decide({ real_sign * real_size, imag_sign }));
            }
        }
    }
    const shared_table table(symbols);
    return decider_of(octant_decision{ {}, table.data() }, table);
}

decider decide_by_grid(const decision_at& decide,
                       const std::vector<float>& real_edges,
                       const std::vector<float>& imag_edges)
{
    const std::vector<float> columns = values_between(real_edges);
    const std::vector<float> rows = values_between(imag_edges);
    std::vector<uint8_t> symbols;
    for (const float real : columns) {
        for (const float imag : rows) {
            symbols.push_back(decide({ real, imag }));
        }
    }
    const unsigned side = 1U << bits_for(std::max(columns.size(), rows.size()));
    std::vector<float2> edges(side);
    for (size_t index = 0; index < side; ++index) {
        edges[index] = { index < columns.size() ? columns[index] : NAN,
                         index < rows.size() ? rows[index] : NAN };
    }
    const shared_table edge_table(edges);
    const shared_table table(symbols);
    const auto row_count = static_cast<unsigned>(rows.size());
    return decider_of(
        grid_decision{ {}, edge_table.data(), side, row_count, table.data() },
        edge_table,
        table);
}

decider decide_by_angle(const decision_at& decide, unsigned sectors)
{
    const double width = 2 * M_PI / sectors;
    std::vector<uint8_t> symbols(sectors);
    for (unsigned sector = 0; sector < sectors; ++sector) {
        symbols[sector] = decide({ static_cast<float>(std::cos(sector * width)),
                                   static_cast<float>(std::sin(sector * width)) });
    }
    const shared_table table(symbols);
    return decider_of(
        angle_decision{ {}, sectors, static_cast<float>(width), table.data() }, table);
}

decider decide_by_distance(const std::vector<float2>& points, unsigned dimensions)
{
    const shared_table table(points);
    const auto symbols = static_cast<unsigned>(points.size() / dimensions);
    if (dimensions == 1) {
        return decider_of(distance_decision{ {}, table.data(), symbols }, table);
    }
    return [=](const float2* in, uint8_t* out, unsigned count, cudaStream_t stream) {
        for_each_index(write_nearest_symbol{ table.data(), symbols, dimensions, in, out },
                       count,
                       stream);
    };
}

} // namespace gr::cuda::dsp
