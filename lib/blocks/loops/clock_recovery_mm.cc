// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/clock_recovery_mm.h>

#include "blocks/loops/clock_block.h"
#include "dsp/loops/clock_loops.h"

#include <atomic>

namespace gr::cuda {
namespace {

template <class T>
class clock_recovery_impl final
    : public clock_block<clock_recovery_mm<T>, dsp::mueller_muller_clock<on_device_t<T>>>
{
    using base =
        clock_block<clock_recovery_mm<T>, dsp::mueller_muller_clock<on_device_t<T>>>;
    using base::change;
    using base::d_loop;
    using base::setting;
    static constexpr bool is_complex = std::is_class_v<T>;

public:
    clock_recovery_impl(float omega, float relative_limit, int channels)
        : base(typed_name<T, T>("clock_recovery_mm_"), is_complex ? 1 : 0, channels)
    {
        d_loop.filters = d_filters.rows();
        d_loop.relative_limit = not_negative("omega_relative_limit", relative_limit);
        set_omega(omega);
        this->lay_out(is_complex ? 2 : 0, 0);
    }

    float gain_mu() const override { return setting(d_loop.gains.alpha); }
    float gain_omega() const override { return setting(d_loop.gains.beta); }
    float mu() const override { return this->first_state().fraction; }
    float omega() const override { return this->first_state().omega; }

    void set_gain_mu(float gain_mu) override
    {
        change(d_loop.gains.alpha, not_negative("gain_mu", gain_mu));
    }
    void set_gain_omega(float gain_omega) override
    {
        change(d_loop.gains.beta, not_negative("gain_omega", gain_omega));
    }
    void set_verbose(bool verbose) override { d_is_verbose = verbose; }

    void set_mu(float mu) override
    {
        fraction("mu", mu);
        this->edit_states([&](auto& now) { now.fraction = mu; });
    }

    void set_omega(float omega) override
    {
        require(omega >= 0x1p-8F && omega <= most_items_per_symbol,
                "omega must be from 1/256 to 65536");
        const auto lock = this->between_calls();
        d_loop.nominal = omega;
        this->edit_states([&](auto& now) { now.omega = omega; });
        this->note_geometry();
    }

private:
    clock_geometry geometry() const override
    {
        return { d_loop.nominal, 1, d_filters.length(), d_loop.nominal / 2 };
    }

    void after_call() override
    {
        if (d_is_verbose) {
            const auto now = this->first_state();
            module_log().info(
                "{}: omega {:.8f}, mu {:.8f}", this->alias(), now.omega, now.fraction);
        }
    }

    clock_filters d_filters{ mmse_filters() };
    std::atomic<bool> d_is_verbose{ false };
};

} // namespace

template <class T>
typename clock_recovery_mm<T>::sptr clock_recovery_mm<T>::make(float omega,
                                                               float gain_omega,
                                                               float mu,
                                                               float gain_mu,
                                                               float omega_relative_limit,
                                                               int channels)
{
    const auto made = gnuradio::make_block_sptr<clock_recovery_impl<T>>(
        omega, omega_relative_limit, channels);
    made->set_gain_omega(gain_omega);
    made->set_mu(mu);
    made->set_gain_mu(gain_mu);
    return made;
}

template class clock_recovery_mm<float>;
template class clock_recovery_mm<gr_complex>;

} // namespace gr::cuda
