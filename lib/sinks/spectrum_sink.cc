// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/spectrum_sink_c.h>

#include "buffer/messages.h"
#include "plot/spectrum_scene.h"
#include "runtime/tag_order.h"
#include "sinks/scene_sink.h"

namespace gr::cuda {
namespace {

using plot::spectrum_scene;

class spectrum_sink_impl final : public scene_sink<spectrum_sink_c, spectrum_scene>
{
public:
    spectrum_sink_impl(const plot::display_options& display,
                       double frame_rate,
                       const plot::spectrum_options& options)
        : scene_sink("cuda_spectrum_sink_c",
                     one_port(sizeof(gr_complex)),
                     display,
                     frame_rate,
                     options)
    {
        set_output_multiple(static_cast<int>(options.window.size()));
        message_port_register_out(pmt::mp("freq"));
        with_scene([this](spectrum_scene& scene) {
            scene.on_click([this](double frequency) {
                message_port_pub(pmt::mp("freq"),
                                 pmt::cons(pmt::mp("freq"), pmt::mp(frequency)));
            });
        });
        on_message(*this, "freq", [this](const pmt::pmt_t& message) {
            const double frequency =
                finite_value("freq", pmt::to_double(value_of(message, "freq")));
            with_scene([&](spectrum_scene& scene) {
                scene.tune(frequency, scene.sample_rate());
            });
        });
    }

    void set_frequency_range(double centerfreq, double bandwidth) override
    {
        with_scene([&](spectrum_scene& scene) {
            scene.tune(finite_value("centerfreq", centerfreq),
                       positive("bandwidth", bandwidth));
        });
    }

    double center_freq() override
    {
        return with_scene([](spectrum_scene& scene) { return scene.center_freq(); });
    }

    void set_y_axis(double min, double max) override
    {
        require(min >= -1000 && max <= 1000 && max - min >= 0.01,
                "min must be below max, and both from -1000 to 1000");
        with_scene([&](spectrum_scene& scene) {
            scene.view().set_levels(static_cast<float>(min), static_cast<float>(max));
        });
    }

    void enable_autoscale(bool en) override
    {
        with_scene([&](spectrum_scene& scene) { scene.view().set_automatic(en); });
    }

    void clear_max_hold() override
    {
        with_scene([](spectrum_scene& scene) { scene.tracker().clear(); });
    }

    std::vector<float> max_hold() override
    {
        return with_scene(
            [](spectrum_scene& scene) { return scene.tracker().peak_levels(); });
    }

    std::vector<float> mean_spectrum() override
    {
        return with_scene(
            [](spectrum_scene& scene) { return scene.tracker().mean_levels(); });
    }

private:
    // A call ends before the frame that begins at or after a retune.
    int add(spectrum_scene& scene, dsp::input_list inputs, int count) override
    {
        const auto* samples = static_cast<const float2*>(inputs.pointers[0]);
        auto& tracker = scene.tracker();
        const uint64_t hop = tracker.hop();
        uint64_t frames = (count - tracker.bins()) / hop + 1;
        std::optional<double> tuned_to;
        get_tags_in_window(d_tags, 0, 0, frames * hop, d_frequency_key);
        sort_by_offset(d_tags);
        bool at_first_item = true;
        for (const tag_t& tag : d_tags) {
            const uint64_t item = tag.offset - nitems_read(0);
            if (item >= hop) {
                frames = item / hop;
                break;
            }
            if ((pmt::is_real(tag.value) || pmt::is_integer(tag.value)) &&
                std::isfinite(pmt::to_double(tag.value))) {
                tuned_to = pmt::to_double(tag.value);
                at_first_item = item == 0;
            }
        }
        if (tuned_to && at_first_item) {
            scene.tune(*tuned_to, scene.sample_rate());
        }
        frames = tuned_to && !at_first_item ? 1 : frames;
        tracker.add(samples, frames);
        if (tuned_to && !at_first_item) {
            scene.tune(*tuned_to, scene.sample_rate());
        }
        return static_cast<int>(frames * hop);
    }

    const pmt::pmt_t d_frequency_key = pmt::mp("rx_freq");
    std::vector<tag_t> d_tags;
};

std::vector<float> window_of(int fftsize, fft::window::win_type wintype)
{
    within("fftsize", fftsize, 64, 1 << 20);
    within("wintype", wintype, fft::window::WIN_NONE, fft::window::WIN_TUKEY);
    if (wintype == fft::window::WIN_NONE) {
        return fft::window::rectangular(fftsize);
    }
    // The last is Kaiser's usual beta. The other windows take no parameter.
    const double parameter = wintype == fft::window::WIN_GAUSSIAN      ? fftsize / 8.0
                             : wintype == fft::window::WIN_TUKEY       ? 0.5
                             : wintype == fft::window::WIN_EXPONENTIAL ? 60
                                                                       : 6.76;
    return fft::window::build(wintype, fftsize, parameter);
}

} // namespace

spectrum_sink_c::sptr spectrum_sink_c::make(int fftsize,
                                            fft::window::win_type wintype,
                                            double fc,
                                            double bw,
                                            const std::string& name,
                                            double time_span,
                                            bool headless,
                                            int width,
                                            int height,
                                            double frame_rate)
{
    require(finite_value("time_span", time_span) >= 0, "time_span must not be negative");
    return gnuradio::make_block_sptr<spectrum_sink_impl>(
        plot::display_options{ window_title(name, "Spectrum"), width, height, headless },
        frame_rate,
        plot::spectrum_options{ name,
                                window_of(fftsize, wintype),
                                finite_value("fc", fc),
                                positive("bw", bw),
                                time_span });
}

} // namespace gr::cuda
