// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/common/carried_scan.cuh"
#include "dsp/common/compensated.h"
#include "dsp/filters/iir.h"

#include <cfloat>
#include <numeric>

namespace gr::cuda::dsp {
namespace {

struct plain_ends {
    using input = float;
    __host__ __device__ static float before(float x) { return x; }
    __host__ __device__ static float after(float y) { return y; }
};

template <class Sample>
struct rms_ends {
    using input = Sample;
    __host__ __device__ static float before(float x) { return x * x; }
    __host__ __device__ static float before(float2 z) { return power_of(z); }
    __host__ __device__ static float after(float power) { return sqrtf(power); }
};

template <unsigned Order>
struct alignas(Order > 1 ? 16 : 8) column {
    compensated at[Order];
};

//! A state_space with parts added up to Order, and what it does to whole chunks.
template <unsigned Order>
struct iir_tables {
    column<Order> a[Order]; //!< by rows
    column<Order> b;
    column<Order> c;
    column<Order> powers[scan_levels][Order]; //!< a^(chunk_steps * 2^level)
    column<Order> to_state[chunk_steps];      //!< from each input of a chunk, at its end
    float from_state[chunk_steps][Order];     //!< to each output
    float response[chunk_steps];
    compensated d;
};

using wide_vector = state_space::vector;
using wide_matrix = std::vector<wide_vector>;

wide_vector row_times(const wide_vector& row, const wide_matrix& matrix)
{
    wide_vector result(row.size());
    for (size_t inner = 0; inner < row.size(); ++inner) {
        for (size_t index = 0; index < row.size(); ++index) {
            result[index] += row[inner] * matrix[inner][index];
        }
    }
    return result;
}

// An unstable filter's powers stay finite, so that silence still gives zeros.
long double within_floats(long double value)
{
    return std::clamp<long double>(value, -FLT_MAX, FLT_MAX);
}

template <unsigned Order>
column<Order> column_of(const wide_vector& values)
{
    column<Order> result{};
    for (size_t part = 0; part < values.size(); ++part) {
        result.at[part] =
            compensated_of(static_cast<double>(within_floats(values[part])));
    }
    return result;
}

template <unsigned Order>
device_array<iir_tables<Order>> tables_of(const state_space& filter)
{
    const size_t order = filter.order();
    const auto dot = [](const wide_vector& one, const wide_vector& other) {
        return std::inner_product(one.begin(), one.end(), other.begin(), 0.0L);
    };
    std::vector<iir_tables<Order>> only(1);
    iir_tables<Order>& tables = only[0];
    tables.b = column_of<Order>(filter.b);
    tables.c = column_of<Order>(filter.c);
    tables.d = column_of<1>({ filter.d }).at[0];

    wide_vector driven = filter.b;
    wide_vector seen = filter.c;
    long double response = filter.d;
    for (unsigned step = 0; step < chunk_steps; ++step) {
        tables.to_state[chunk_steps - 1 - step] = column_of<Order>(driven);
        tables.response[step] = static_cast<float>(within_floats(response));
        const wide_vector before = driven;
        for (size_t part = 0; part < order; ++part) {
            tables.from_state[step][part] = static_cast<float>(within_floats(seen[part]));
            driven[part] = dot(filter.a[part], before);
        }
        response = dot(seen, filter.b);
        seen = row_times(seen, filter.a);
    }

    wide_matrix power = filter.a;
    std::transform(power.begin(), power.end(), tables.a, column_of<Order>);
    for (int level = 1 - static_cast<int>(bits_for(chunk_steps));
         level < int{ scan_levels };
         ++level) {
        const wide_matrix root = power;
        for (wide_vector& row : power) {
            row = row_times(row, root);
            std::transform(row.begin(), row.end(), row.begin(), within_floats);
        }
        if (level >= 0) {
            std::transform(
                power.begin(), power.end(), tables.powers[level], column_of<Order>);
        }
    }
    return device_table(only);
}

template <unsigned Order, class Ends>
struct linear_recurrence {
    using value = float;
    using state = column<Order>;

    const iir_tables<Order>* tables;
    const typename Ends::input* in;
    float* out;

    __host__ __device__ float load(size_t index) const
    {
        return Ends::before(read_only(in + index));
    }

    __host__ __device__ void store(size_t index, float y) const
    {
        // A subnormal state rounds back to itself, so silence would never give zeros.
        out[index] = Ends::after(fabsf(y) < FLT_MIN ? 0 : y);
    }

    __host__ __device__ state step(const state& now, float x) const
    {
        return each_part([&](unsigned part) {
            return plus_dot(product_term(tables->b.at[part], x), tables->a[part], now);
        });
    }

    __host__ __device__ state summary(const chunk<float>& x) const
    {
        return each_part([&](unsigned part) {
            compensated_sum sum(product_term(tables->to_state[0].at[part], x.at[0]));
            GR_CUDA_UNROLL
            for (unsigned step = 1; step < chunk_steps; ++step) {
                sum.add(product_term(tables->to_state[step].at[part], x.at[step]));
            }
            return sum.total();
        });
    }

    __host__ __device__ state follow(const state& now,
                                     unsigned bits,
                                     const state& added) const
    {
        return each_part([&](unsigned part) {
            return plus_dot(added.at[part], tables->powers[bits][part], now);
        });
    }

    // Only the state must be precise, since an output's error is not fed back. But a
    // plain filter of order 1 has time to round each output just once.
    __host__ __device__ void apply(state now, chunk<float>& values) const
    {
        const chunk<float> x = values;
        GR_CUDA_UNROLL
        for (unsigned index = 0; index < chunk_steps; ++index) {
            float y = 0;
            if constexpr (Order == 1 && std::is_same_v<Ends, plain_ends>) {
                y = plus_dot(product_term(tables->d, x.at[index]), tables->c, now).high;
                now = step(now, x.at[index]);
            } else {
                GR_CUDA_UNROLL
                for (unsigned lag = 0; lag <= index; ++lag) {
                    y += tables->response[lag] * x.at[index - lag];
                }
                GR_CUDA_UNROLL
                for (unsigned part = Order; part > 0; --part) {
                    y += tables->from_state[index][part - 1] * now.at[part - 1].high;
                }
            }
            values.at[index] = y;
        }
    }

private:
    __host__ __device__ static compensated
    plus_dot(compensated first, const state& row, const state& now)
    {
        compensated_sum sum(first);
        GR_CUDA_UNROLL
        for (unsigned part = 0; part < Order; ++part) {
            sum.add(product_term(row.at[part], now.at[part]));
        }
        return sum.total();
    }

    // Unrolled, a high order would take long to compile, and spill its registers anyway.
    template <class Part>
    __host__ __device__ static state each_part(const Part& value_of)
    {
        state result;
        if constexpr (Order <= 4) {
            GR_CUDA_UNROLL
            for (unsigned part = 0; part < Order; ++part) {
                result.at[part] = value_of(part);
            }
        } else {
            GR_CUDA_NO_UNROLL
            for (unsigned part = 0; part < Order; ++part) {
                result.at[part] = value_of(part);
            }
        }
        return result;
    }
};

template <unsigned Order, class Ends = plain_ends>
class scanned_iir final : public parallel_iir
{
public:
    scanned_iir(const state_space& filter, unsigned channels)
        : d_tables(tables_of<Order>(filter)), d_scan(channels)
    {
    }

    void retune(const state_space& filter) override
    {
        d_tables = tables_of<Order>(filter);
    }

    void run(const void* in, void* out, unsigned items, cudaStream_t stream) override
    {
        d_scan.run(
            linear_recurrence<Order, Ends>{ d_tables.data(),
                                            static_cast<const typename Ends::input*>(in),
                                            static_cast<float*>(out) },
            items,
            stream);
    }

private:
    device_array<iir_tables<Order>> d_tables;
    carried_scan<column<Order>> d_scan;
};

template <unsigned Order>
std::unique_ptr<parallel_iir> least_that_holds(const state_space& filter,
                                               unsigned channels)
{
    if constexpr (Order < parallel_iir::most_order) {
        if (filter.order() > Order) {
            return least_that_holds<2 * Order>(filter, channels);
        }
    }
    return std::make_unique<scanned_iir<Order>>(filter, channels);
}

} // namespace

std::unique_ptr<parallel_iir>
parallel_iir::make(const state_space& filter, unsigned channels, iir_ends ends)
{
    switch (ends) {
    case iir_ends::rms_of_real:
        return std::make_unique<scanned_iir<1, rms_ends<float>>>(filter, channels);
    case iir_ends::rms_of_complex:
        return std::make_unique<scanned_iir<1, rms_ends<float2>>>(filter, channels);
    default:
        return least_that_holds<1>(filter, channels);
    }
}

} // namespace gr::cuda::dsp
