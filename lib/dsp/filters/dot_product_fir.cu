// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/common/reduce.cuh"
#include "dsp/filters/dot_product.cuh"
#include "dsp/filters/fir_forms.h"
#include "runtime/device_table.h"

namespace gr::cuda::dsp {
namespace {

template <class Sample, class Tap>
class dot_product_fir final : public fir<Sample>
{
public:
    explicit dot_product_fir(const tap_rows<Tap>& rows)
        : d_rows(device_table(rows.taps)), d_length(rows.length), d_shape(rows.shape)
    {
    }

    bool is_one_job() const override { return d_shape.channels == 1; }

    void run(const fir_call<Sample>& call, const job_queue& queue) const override
    {
        reduce(
            dot_product<Sample, Tap>{
                from_period_start(call, d_shape), d_rows.data(), d_length, d_shape },
            call.outputs * d_shape.channels,
            d_length,
            d_shape.channels,
            queue);
    }

private:
    device_array<Tap> d_rows;
    unsigned d_length;
    fir_shape d_shape;
};

} // namespace

template <class Sample, class Tap>
std::unique_ptr<fir<Sample>> make_dot_product_fir(const tap_rows<Tap>& rows)
{
    return std::make_unique<dot_product_fir<Sample, Tap>>(rows);
}

template std::unique_ptr<fir<float>> make_dot_product_fir(const tap_rows<float>&);
template std::unique_ptr<fir<float2>> make_dot_product_fir(const tap_rows<float>&);
template std::unique_ptr<fir<float2>> make_dot_product_fir(const tap_rows<float2>&);

} // namespace gr::cuda::dsp
