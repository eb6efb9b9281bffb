// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/filters/fir_forms.h"
#include "dsp/filters/fir_input.h"
#include "runtime/cpu_backend.h"

#include <volk/volk.h>
#include <volk/volk_alloc.hh>

namespace gr::cuda::dsp {
namespace {

template <class Tap>
tap_rows<Tap> rows_of(const fir_shape& shape, const std::vector<Tap>& taps)
{
    const size_t phases = shape.interpolation;
    tap_rows<Tap> rows{ shape,
                        static_cast<unsigned>(divide_up(taps.size(), phases)),
                        {} };
    rows.taps.reserve(phases * rows.length);
    for (size_t phase = 0; phase < phases; ++phase) {
        for (size_t age = rows.length; age-- > 0;) {
            const size_t index = age * phases + phase * shape.decimation % phases;
            rows.taps.push_back(index < taps.size() ? taps[index] : Tap{});
        }
    }
    return rows;
}

void dot(float* sum, const float* samples, const float* taps, unsigned count)
{
    volk_32f_x2_dot_prod_32f(sum, samples, taps, count);
}

void dot(float2* sum, const float2* samples, const float* taps, unsigned count)
{
    volk_32fc_32f_dot_prod_32fc(reinterpret_cast<lv_32fc_t*>(sum),
                                reinterpret_cast<const lv_32fc_t*>(samples),
                                taps,
                                count);
}

void dot(float2* sum, const float2* samples, const float2* taps, unsigned count)
{
    volk_32fc_x2_dot_prod_32fc(reinterpret_cast<lv_32fc_t*>(sum),
                               reinterpret_cast<const lv_32fc_t*>(samples),
                               reinterpret_cast<const lv_32fc_t*>(taps),
                               count);
}

template <class Sample, class Tap>
class volk_fir final : public fir<Sample>
{
public:
    explicit volk_fir(const tap_rows<Tap>& rows)
        : d_shape(rows.shape), d_length(rows.length)
    {
        for (auto row = rows.taps.begin(); row != rows.taps.end(); row += d_length) {
            d_rows.emplace_back(row, row + d_length);
        }
    }

    void run(const fir_call<Sample>& call, const job_queue& queue) const override
    {
        launch_on_cpu(queue.stream, [this, call] {
            for (unsigned channel = 0; channel < d_shape.channels; ++channel) {
                filter(call, channel);
            }
        });
    }

private:
    void filter(const fir_call<Sample>& call, unsigned channel) const
    {
        const fir_shape& shape = d_shape;
        const auto window_of = [&](unsigned output) {
            return shape.start_of(call.first_phase + output) -
                   shape.start_of(call.first_phase);
        };
        std::vector<Sample> samples(window_of(call.outputs - 1) + d_length);
        for (size_t item = 0; item < samples.size(); ++item) {
            Sample value[1];
            read_items(
                value, call, { static_cast<int>(item), 0, 1, shape.channels, channel });
            samples[item] = value[0];
        }
        for (unsigned output = 0; output < call.outputs; ++output) {
            const size_t phase = (call.first_phase + output) % shape.interpolation;
            Sample sum;
            dot(&sum, &samples[window_of(output)], d_rows[phase].data(), d_length);
            call.store(output * shape.channels + channel, sum);
        }
    }

    fir_shape d_shape;
    unsigned d_length;
    std::vector<volk::vector<Tap>> d_rows; // VOLK 2.5 faults on taps that are not aligned
};

// Each form's cost for an input sample, in the direct form's real multiply-adds.
template <class Sample, class Tap>
std::unique_ptr<fir<Sample>> quickest_on_gpu(const tap_rows<Tap>& rows)
{
    constexpr double never = std::numeric_limits<double>::infinity();
    constexpr double dot_product_penalty = 8;        // two loads for each product
    constexpr double strided_segment_penalty = 3;    // a channel fills part of a sector
    constexpr unsigned most_direct_decimation = 128; // beyond, a call has too few tiles
    constexpr unsigned most_direct_interpolation = 1U << 16;
    constexpr double sample_parts = std::is_class_v<Sample> ? 2 : 1;
    constexpr double per_tap = sample_parts * (std::is_class_v<Tap> ? 2 : 1);

    const fir_shape& shape = rows.shape;
    const unsigned per_branch = direct_taps_per_branch(rows);
    const bool direct_fits = per_branch <= most_direct_taps_per_branch &&
                             shape.decimation <= most_direct_decimation &&
                             shape.interpolation <= most_direct_interpolation;
    const double direct =
        direct_fits ? per_tap * shape.interpolation * per_branch : never;
    const double dot_product = dot_product_penalty * sample_parts *
                               static_cast<double>(rows.taps.size()) / shape.decimation;
    const double overlap_save =
        shape.interpolation > 1 ? never
                                : overlap_save_cost(rows.length) * sample_parts / 2 *
                                      (shape.channels > 1 ? strided_segment_penalty : 1);

    if (overlap_save < std::min(direct, dot_product)) {
        return make_overlap_save_fir<Sample>(rows);
    }
    // Without interpolation the direct form's least cost hides behind its loads.
    const bool direct_is_free = direct == per_tap * direct_run;
    return direct <= dot_product || direct_is_free ? make_direct_fir<Sample>(rows)
                                                   : make_dot_product_fir<Sample>(rows);
}

} // namespace

template <class Sample>
template <class Tap>
std::unique_ptr<fir<Sample>> fir<Sample>::make(const fir_shape& shape,
                                               const std::vector<Tap>& taps)
{
    if (active_backend().is_gpu()) {
        return quickest_on_gpu<Sample>(rows_of(shape, taps));
    }
    return std::make_unique<volk_fir<Sample, Tap>>(rows_of(shape, taps));
}

template std::unique_ptr<fir<float>> fir<float>::make(const fir_shape&,
                                                      const std::vector<float>&);
template std::unique_ptr<fir<float2>> fir<float2>::make(const fir_shape&,
                                                        const std::vector<float>&);
template std::unique_ptr<fir<float2>> fir<float2>::make(const fir_shape&,
                                                        const std::vector<float2>&);

} // namespace gr::cuda::dsp
