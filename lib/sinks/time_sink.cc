// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/time_sink.h>

#include "buffer/ring_plan.h"
#include "buffer/stream_starts.h"
#include "plot/time_scene.h"
#include "runtime/log.h"
#include "sinks/trace_block.h"

namespace gr::cuda {
namespace {

using plot::time_scene;

// A level trigger has steps that one thread must take, which weigh less in a long call.
template <class T>
class time_sink_impl final : public trace_block<time_sink<T>, time_scene>,
                             public has_costly_calls
{
    static constexpr int parts = std::is_class_v<T> ? 2 : 1;

public:
    time_sink_impl(int inputs,
                   const plot::display_options& display,
                   double frame_rate,
                   const plot::time_options& options)
        : trace_block<time_sink<T>, time_scene>(parts == 1 ? "cuda_time_sink_f"
                                                           : "cuda_time_sink_c",
                                                ports(inputs, inputs, sizeof(T)),
                                                display,
                                                frame_rate,
                                                options),
          d_size(options.sweep_samples)
    {
    }

    void set_samp_rate(double samp_rate) override
    {
        this->with_scene(
            [&](time_scene& scene) { scene.set_sample_rate(checked_rate(samp_rate)); });
    }

    void set_trigger_mode(int mode,
                          int slope,
                          float level,
                          double delay,
                          int channel,
                          const std::string& tag_key) override
    {
        this->with_scene([&](time_scene& scene) {
            scene.scope().set_trigger(
                { static_cast<dsp::scope_trigger::kind>(
                      within("mode", mode, TRIG_MODE_FREE, TRIG_MODE_TAG)),
                  this->trace_of(scene, "channel", channel),
                  finite_value("level", level),
                  within("slope", slope, TRIG_SLOPE_POS, TRIG_SLOPE_NEG) ==
                      TRIG_SLOPE_POS,
                  delay_within_sweep(finite_value("delay", delay) *
                                     scene.sample_rate()) });
            d_tag_key = pmt::intern(tag_key);
        });
    }

    static double checked_rate(double samp_rate)
    {
        require(samp_rate >= 1e-20 && samp_rate <= 1e20,
                "samp_rate must be from 1e-20 to 1e20");
        return samp_rate;
    }

private:
    // As Qt's sink does, since a slider may pass through such values.
    int delay_within_sweep(double samples) const
    {
        const double allowed =
            std::clamp(std::round(samples), 0.0, std::floor(d_size) - 1);
        if (allowed != std::round(samples)) {
            module_log().warn("{} cuts its trigger's delay to a sweep", this->alias());
        }
        return static_cast<int>(allowed);
    }

    void on_start() override
    {
        if (d_starts.begins_stream(*this)) {
            this->with_scene([](time_scene& scene) { scene.scope().restart(); });
        }
        trace_block<time_sink<T>, time_scene>::on_start();
    }

    int add(time_scene& scene, dsp::input_list inputs, int count) override
    {
        count = std::min(count, scene.scope().screen().most_samples());
        dsp::trace_samples samples{ {}, parts, count };
        for (size_t trace = 0; trace < inputs.count * parts; ++trace) {
            samples.first[trace] =
                static_cast<const float*>(inputs.pointers[trace / parts]) + trace % parts;
        }
        std::vector<int> marks;
        if (const auto& trigger = scene.scope().trigger();
            trigger.mode == dsp::scope_trigger::marks) {
            const unsigned input = trigger.trace / parts;
            this->get_tags_in_window(d_tags, input, 0, count, d_tag_key);
            for (const tag_t& tag : d_tags) {
                marks.push_back(static_cast<int>(tag.offset - this->nitems_read(input)));
            }
            std::sort(marks.begin(), marks.end());
        }
        scene.add(samples, marks);
        return count;
    }

    const double d_size;
    stream_starts d_starts;
    pmt::pmt_t d_tag_key; //!< under the scene's lock
    std::vector<tag_t> d_tags;
};

} // namespace

template <class T>
typename time_sink<T>::sptr time_sink<T>::make(double size,
                                               double samp_rate,
                                               const std::string& name,
                                               int nconnections,
                                               bool headless,
                                               int width,
                                               int height,
                                               double frame_rate)
{
    require(size >= 2 && size <= 1 << 20, "size must be from 2 to 1048576");
    return gnuradio::make_block_sptr<time_sink_impl<T>>(
        nconnections,
        plot::display_options{ window_title(name, "Time"), width, height, headless },
        frame_rate,
        plot::time_options{ name,
                            trace_labels(nconnections, std::is_class_v<T>),
                            size,
                            time_sink_impl<T>::checked_rate(samp_rate) });
}

template class time_sink<float>;
template class time_sink<gr_complex>;

} // namespace gr::cuda
