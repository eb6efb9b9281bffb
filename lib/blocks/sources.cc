// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/noise_source.h>
#include <gnuradio/cuda/null_source.h>

#include "blocks/guarded.h"
#include "buffer/ports.h"
#include "dsp/noise.h"

#include <cmath>
#include <random>

namespace gr::cuda {
namespace {

class null_source_impl final : public null_source
{
public:
    explicit null_source_impl(int size)
        : null_source("cuda_null_source", no_ports(), ports(1, any_number, size))
    {
    }

    // A ring starts as zeros, and no other block writes to this one's.
    int work(int noutput_items,
             gr_vector_const_void_star& /*input_items*/,
             gr_vector_void_star& /*output_items*/) override
    {
        return noutput_items;
    }
};

dsp::distribution distribution_of(analog::noise_type_t type)
{
    if (type != analog::GR_UNIFORM && type != analog::GR_GAUSSIAN) {
        throw std::invalid_argument(
            "type must be GR_UNIFORM or GR_GAUSSIAN for complex noise");
    }
    return type == analog::GR_UNIFORM ? dsp::distribution::uniform
                                      : dsp::distribution::gaussian;
}

float scale_per_part(float ampl) { return ampl / std::sqrt(2.0F); }

uint64_t seed_or_random(long seed)
{
    if (seed != 0) {
        return seed;
    }
    std::random_device entropy;
    return std::uniform_int_distribution<uint64_t>()(entropy);
}

class noise_source_c_impl final : public noise_source_c
{
public:
    noise_source_c_impl(analog::noise_type_t type, float ampl, long seed)
        : noise_source_c("cuda_noise_source_c", no_ports(), one_port(sizeof(gr_complex))),
          d_noise({ distribution_of(type), scale_per_part(ampl), seed_or_random(seed) })
    {
    }

    void set_type(analog::noise_type_t type) override
    {
        d_noise.set(&dsp::noise::shape, distribution_of(type));
    }

    void set_amplitude(float ampl) override
    {
        d_noise.set(&dsp::noise::scale, scale_per_part(ampl));
    }

    analog::noise_type_t type() const override
    {
        return d_noise.get().shape == dsp::distribution::uniform ? analog::GR_UNIFORM
                                                                 : analog::GR_GAUSSIAN;
    }

    float amplitude() const override { return d_noise.get().scale; }

    int work(int noutput_items,
             gr_vector_const_void_star& /*input_items*/,
             gr_vector_void_star& output_items) override
    {
        dsp::generate(d_noise.get(),
                      d_next,
                      static_cast<float2*>(output_items[0]),
                      noutput_items,
                      d_stream);
        d_next += noutput_items;
        return noutput_items;
    }

private:
    guarded<dsp::noise> d_noise;
    uint64_t d_next = 0; // not nitems_written(), which a restart would repeat
};

} // namespace

null_source::sptr null_source::make(size_t sizeof_stream_item)
{
    return gnuradio::make_block_sptr<null_source_impl>(
        item_size("sizeof_stream_item", sizeof_stream_item));
}

template <>
noise_source_c::sptr
noise_source_c::make(analog::noise_type_t type, float ampl, long seed)
{
    return gnuradio::make_block_sptr<noise_source_c_impl>(type, ampl, seed);
}

} // namespace gr::cuda
