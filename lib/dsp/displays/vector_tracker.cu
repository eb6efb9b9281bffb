// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/displays/vector_tracker.h"

#include "dsp/common/reduce.cuh"
#include "dsp/displays/extremes.h"
#include "runtime/device_table.h"

namespace gr::cuda::dsp {
namespace {

struct track_elements {
    struct partial {
        compensated values{};
        compensated weights{};
        extremes range;
    };
    const float* vectors;
    unsigned newest;
    trace_curves curves;
    unsigned trace;
    vector_tracker::fading_sums* sums; //!< null with no average
    float octaves_per_vector;          //!< by which a weight falls
    compensated kept;                  //!< of the sums before this call

    __host__ __device__ const float* locate(unsigned element) const
    {
        return vectors + element;
    }
    __host__ __device__ partial term(const float* first, unsigned vector) const
    {
        const float value = first[vector * curves.hold_points];
        const extremes range = extremes::of(value);
        if (!range.has_values()) {
            return {};
        }
        const float weight =
            exp2f(static_cast<float>(newest - vector) * octaves_per_vector);
        return { widened(rounded_product(weight, value)), widened(weight), range };
    }
    __host__ __device__ partial merge(const partial& a, const partial& b) const
    {
        return { plus(a.values, b.values),
                 plus(a.weights, b.weights),
                 a.range.with(b.range) };
    }
    __host__ __device__ void store(unsigned element, const partial& added) const
    {
        float& most = curves.of(trace_kind::max_hold, trace)[element];
        float& least = curves.of(trace_kind::min_hold, trace)[element];
        most = fmaxf(most, added.range.most);
        least = fminf(least, added.range.least);
        if (sums != nullptr) {
            vector_tracker::fading_sums& sum = sums[element];
            // A sum of huge values may have overflowed, and would never fade.
            const bool goes_on = fabsf(sum.values.high) < INFINITY;
            sum = { goes_on ? add_product(added.values, sum.values, kept) : added.values,
                    goes_on ? add_product(added.weights, sum.weights, kept)
                            : added.weights };
            curves.of(trace_kind::line, trace)[element] =
                sum.values.high / sum.weights.high;
        }
    }
};

} // namespace

vector_tracker::vector_tracker(unsigned inputs,
                               unsigned length,
                               bool averages,
                               cudaStream_t stream)
    : d_stream(stream),
      d_traces(inputs, averages ? length : 0, length, stream),
      d_sums(device_table(std::vector<fading_sums>(averages ? inputs * length : 0)))
{
}

void vector_tracker::add(input_list inputs, unsigned vectors)
{
    constexpr double to_nothing =
        -200; // in place of log2(0), whose product with 0 is NaN
    const double octaves = std::max(std::log2(1.0 - d_fading), to_nothing);
    const trace_curves& curves = d_traces.newest();
    const unsigned length = curves.hold_points;
    for (unsigned input = 0; input < inputs.count; ++input) {
        reduce(track_elements{ static_cast<const float*>(inputs.pointers[input]),
                               vectors - 1,
                               curves,
                               input,
                               curves.line_points > 0 ? d_sums.data() + input * length
                                                      : nullptr,
                               static_cast<float>(octaves),
                               compensated_of(std::exp2(octaves * vectors)) },
               length,
               vectors,
               length,
               d_stream);
    }
}

} // namespace gr::cuda::dsp
