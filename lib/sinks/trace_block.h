// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/trace_scene.h"
#include "sinks/scene_sink.h"

namespace gr::cuda {

//! Implements the trace_sink \p Interface with a \p Scene that is a trace_scene.
template <class Interface, class Scene>
class trace_block : public scene_sink<Interface, Scene>
{
public:
    void set_y_axis(double min, double max) final
    {
        this->with_scene([&](Scene& scene) { scene.levels().set(min, max); });
    }

    void enable_autoscale(bool en) final
    {
        this->with_scene([&](Scene& scene) { scene.levels().set_automatic(en); });
    }

    void set_y_label(const std::string& label, const std::string& unit) final
    {
        this->with_scene(
            [&](Scene& scene) { scene.values() = quantity_of(label, unit); });
    }

    void set_line_label(int which, const std::string& label) final
    {
        this->with_scene([&](Scene& scene) {
            scene.set_label(trace_of(scene, "which", which), short_text("label", label));
        });
    }

    void set_line_labels(const std::vector<std::string>& labels) final
    {
        this->with_scene([&](Scene& scene) {
            const size_t traces = scene.traces().newest().traces;
            for (unsigned trace = 0; trace < std::min(traces, labels.size()); ++trace) {
                if (!labels[trace].empty()) {
                    scene.set_label(trace, short_text("label", labels[trace]));
                }
            }
        });
    }

    void enable_max_hold(bool en) final
    {
        this->with_scene([&](Scene& scene) { scene.show_max_hold(en); });
    }

    void enable_min_hold(bool en) final
    {
        this->with_scene([&](Scene& scene) { scene.show_min_hold(en); });
    }

    void clear_holds() final
    {
        this->with_scene([](Scene& scene) { scene.traces().clear_holds(); });
    }

    std::vector<float> line(int which) final
    {
        return curve(dsp::trace_kind::line, which);
    }
    std::vector<float> max_hold(int which) final
    {
        return curve(dsp::trace_kind::max_hold, which);
    }
    std::vector<float> min_hold(int which) final
    {
        return curve(dsp::trace_kind::min_hold, which);
    }

protected:
    using scene_sink<Interface, Scene>::scene_sink;

    static unsigned trace_of(Scene& scene, const char* argument, int which)
    {
        return within(argument, which, 0, scene.traces().newest().traces - 1);
    }

private:
    std::vector<float> curve(dsp::trace_kind kind, int which)
    {
        return this->with_scene([&](Scene& scene) {
            const dsp::trace_store& traces = scene.traces();
            return traces.fetch(traces.newest(), kind, trace_of(scene, "which", which));
        });
    }
};

//! For the legend, until the user names them. A lone trace needs none.
inline std::vector<std::string> trace_labels(int nconnections, bool is_complex)
{
    const unsigned inputs =
        within("nconnections", nconnections, 1, dsp::most_traces / (is_complex ? 2 : 1));
    std::vector<std::string> labels;
    for (unsigned input = 0; input < inputs; ++input) {
        const std::string number = inputs > 1 ? " " + std::to_string(input) : "";
        if (is_complex) {
            labels.insert(labels.end(), { "Re" + number, "Im" + number });
        } else {
            labels.push_back(inputs > 1 ? "In" + number : "");
        }
    }
    return labels;
}

} // namespace gr::cuda
