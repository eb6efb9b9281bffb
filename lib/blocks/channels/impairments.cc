// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/impairments.h>
#include <gnuradio/cuda/quantizer.h>

#include "blocks/pointwise/pointwise_block.h"
#include "dsp/channels/radio_faults.h"
#include "dsp/filters/iir.h"
#include "dsp/pointwise/conversion.h"
#include "dsp/sources/noise.h"
#include "runtime/allocation.h"

#include <atomic>

namespace gr::cuda {
namespace {

float amplitude_of_decibels(double decibels)
{
    return static_cast<float>(std::pow(10.0, decibels / 20));
}

class impairments_impl final : public fixed_rate_block<impairments>
{
public:
    impairments_impl()
        : fixed_rate_block("cuda_impairments",
                           one_port(sizeof(gr_complex)),
                           one_port(sizeof(gr_complex)))
    {
    }

    double get_phase_noise_mag() const override
    {
        return d_given.get(&given::phase_noise_mag);
    }
    void set_phase_noise_mag(double phase_noise_mag) override
    {
        set(&given::phase_noise_mag, "phase_noise_mag", phase_noise_mag);
    }

    double get_magbal() const override { return d_given.get(&given::magbal); }
    void set_magbal(double magbal) override { set(&given::magbal, "magbal", magbal); }

    double get_phasebal() const override { return d_given.get(&given::phasebal); }
    void set_phasebal(double phasebal) override
    {
        set(&given::phasebal, "phasebal", phasebal);
    }

    double get_q_ofs() const override { return d_given.get(&given::q_ofs); }
    void set_q_ofs(double q_ofs) override { set(&given::q_ofs, "q_ofs", q_ofs); }

    double get_i_ofs() const override { return d_given.get(&given::i_ofs); }
    void set_i_ofs(double i_ofs) override { set(&given::i_ofs, "i_ofs", i_ofs); }

    double get_freq_offset() const override { return d_given.get(&given::freq_offset); }
    void set_freq_offset(double freq_offset) override
    {
        set(&given::freq_offset, "freq_offset", freq_offset);
    }

    gr_complex get_gamma() const override { return d_given.get(&given::gamma); }
    void set_gamma(gr_complex gamma) override { set(&given::gamma, "gamma", gamma); }

    gr_complex get_beta() const override { return d_given.get(&given::beta); }
    void set_beta(gr_complex beta) override { set(&given::beta, "beta", beta); }

    int process(const work_call& call) override
    {
        const given now = d_given.get();
        const dsp::noise jitter{ dsp::distribution::gaussian,
                                 amplitude_of_decibels(now.phase_noise_mag),
                                 jitter_seed };
        const auto skew = std::polar(amplitude_of_decibels(now.magbal),
                                     static_cast<float>(now.phasebal * M_PI / 180));
        dsp::radio_faults faults{ { d_phase, dsp::angle_of_turns(now.freq_offset) },
                                  to_device(now.beta),
                                  to_device(now.gamma),
                                  to_device(skew),
                                  { static_cast<float>(now.i_ofs),
                                    static_cast<float>(now.q_ofs) } };
        for (int done = 0; done < call.room;) {
            const int count = std::min(call.room - done, most_at_once);
            dsp::generate(jitter, d_next, d_white.data(), count, call.stream);
            d_smoother->run(d_white.data(), d_smooth.data(), count, call.stream);
            faults.apply(call.in<float2>() + done,
                         d_smooth.data(),
                         call.out<float2>() + done,
                         count,
                         call.stream);
            d_phase = faults.tuning.first = faults.tuning.at(count);
            d_next += count;
            done += count;
        }
        return call.room;
    }

private:
    // The stock block's, which its users cannot choose.
    static constexpr uint64_t jitter_seed = 42;
    static constexpr double jitter_smoothing = 0.01;

    static constexpr int most_at_once = 1 << 21;

    struct given {
        double phase_noise_mag;
        double magbal;
        double phasebal;
        double q_ofs;
        double i_ofs;
        double freq_offset;
        gr_complex gamma;
        gr_complex beta;
    };

    template <class Value>
    void set(Value given::*field, const char* argument, Value value)
    {
        not_nan(argument, std::abs(value));
        d_given.set(field, value);
    }

    guarded<given> d_given{ given{} };
    device_array<float> d_white{ most_at_once };
    device_array<float> d_smooth{ most_at_once };
    const std::unique_ptr<dsp::iir> d_smoother =
        dsp::parallel_iir::make(dsp::smoothing(jitter_smoothing), 1);
    dsp::angle d_phase = 0;
    uint64_t d_next = 0;
};

class quantizer_impl final : public pointwise_block<quantizer, dsp::quantization>
{
public:
    explicit quantizer_impl(double bits) : pointwise_block("quantizer", {}, 1)
    {
        set_bits(bits);
    }

    double get_bits() const override { return d_bits; }

    void set_bits(double bits) override
    {
        require(std::abs(bits) <= 100, "bits must be from -100 to 100");
        const double steps = std::pow(2.0, bits - 1);
        d_op.with([&](dsp::quantization& op) {
            op = { static_cast<float>(steps), static_cast<float>(1 / steps) };
            d_bits = bits;
        });
    }

private:
    std::atomic<double> d_bits{ 0 };
};

} // namespace

impairments::sptr impairments::make(double phase_noise_mag,
                                    double magbal,
                                    double phasebal,
                                    double q_ofs,
                                    double i_ofs,
                                    double freq_offset,
                                    gr_complex gamma,
                                    gr_complex beta)
{
    const auto block = gnuradio::make_block_sptr<impairments_impl>();
    block->set_phase_noise_mag(phase_noise_mag);
    block->set_magbal(magbal);
    block->set_phasebal(phasebal);
    block->set_q_ofs(q_ofs);
    block->set_i_ofs(i_ofs);
    block->set_freq_offset(freq_offset);
    block->set_gamma(gamma);
    block->set_beta(beta);
    return block;
}

quantizer::sptr quantizer::make(double bits)
{
    return gnuradio::make_block_sptr<quantizer_impl>(bits);
}

} // namespace gr::cuda
