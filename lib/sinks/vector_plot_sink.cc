// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/vector_plot_sink_f.h>

#include "plot/vector_scene.h"
#include "sinks/trace_block.h"

namespace gr::cuda {
namespace {

using plot::vector_scene;

class vector_plot_sink_impl final : public trace_block<vector_plot_sink_f, vector_scene>
{
public:
    vector_plot_sink_impl(const plot::display_options& display,
                          double frame_rate,
                          const std::string& name,
                          const std::vector<std::string>& labels,
                          unsigned vlen)
        : trace_block("cuda_vector_plot_sink_f",
                      ports(static_cast<int>(labels.size()),
                            static_cast<int>(labels.size()),
                            item_size("vlen", vlen, sizeof(float))),
                      display,
                      frame_rate,
                      name,
                      labels,
                      vlen)
    {
    }

    void set_x_axis(double start, double step) override
    {
        with_scene([&](vector_scene& scene) { scene.elements().set(start, step); });
    }

    void set_x_label(const std::string& label, const std::string& unit) override
    {
        with_scene([&](vector_scene& scene) {
            scene.elements().measured = quantity_of(label, unit);
        });
    }

    void set_vec_average(float avg) override
    {
        require(avg > 0 && avg <= 1, "avg must be above 0, and at most 1");
        with_scene([&](vector_scene& scene) { scene.tracker().set_fading(avg); });
    }

private:
    int add(vector_scene& scene, dsp::input_list inputs, int count) override
    {
        scene.tracker().add(inputs, count);
        return count;
    }
};

} // namespace

vector_plot_sink_f::sptr vector_plot_sink_f::make(int vlen,
                                                  double x_start,
                                                  double x_step,
                                                  const std::string& x_axis_label,
                                                  const std::string& y_axis_label,
                                                  const std::string& name,
                                                  int nconnections,
                                                  bool headless,
                                                  int width,
                                                  int height,
                                                  double frame_rate)
{
    sptr sink = gnuradio::make_block_sptr<vector_plot_sink_impl>(
        plot::display_options{ window_title(name, "Vector"), width, height, headless },
        frame_rate,
        name,
        trace_labels(nconnections, false),
        within("vlen", vlen, 1, 1 << 20));
    sink->set_x_axis(x_start, x_step);
    sink->set_x_label(x_axis_label);
    sink->set_y_label(y_axis_label);
    return sink;
}

} // namespace gr::cuda
