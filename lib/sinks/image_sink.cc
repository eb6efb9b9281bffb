// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/image_sink_f.h>

#include "plot/image_scene.h"
#include "sinks/scene_sink.h"

namespace gr::cuda {
namespace {

using plot::image_scene;

class image_sink_impl final : public scene_sink<image_sink_f, image_scene>
{
public:
    image_sink_impl(const plot::display_options& display,
                    double frame_rate,
                    const std::string& name,
                    unsigned rows,
                    unsigned columns)
        : scene_sink("cuda_image_sink_f",
                     one_port(item_size("rows", rows, columns * sizeof(float))),
                     display,
                     frame_rate,
                     name,
                     rows,
                     columns)
    {
    }

    void set_x_axis(double start, double step) override
    {
        with_scene([&](image_scene& scene) { scene.columns().set(start, step); });
    }

    void set_y_axis(double start, double step) override
    {
        with_scene([&](image_scene& scene) { scene.rows().set(start, step); });
    }

    void set_x_label(const std::string& label, const std::string& unit) override
    {
        with_scene([&](image_scene& scene) {
            scene.columns().measured = quantity_of(label, unit);
        });
    }

    void set_y_label(const std::string& label, const std::string& unit) override
    {
        with_scene([&](image_scene& scene) {
            scene.rows().measured = quantity_of(label, unit);
        });
    }

    void set_intensity_label(const std::string& label, const std::string& unit) override
    {
        with_scene(
            [&](image_scene& scene) { scene.values() = quantity_of(label, unit); });
    }

    void set_intensity_range(double min, double max) override
    {
        with_scene([&](image_scene& scene) { scene.levels().set(min, max); });
    }

    void enable_autoscale(bool en) override
    {
        with_scene([&](image_scene& scene) { scene.levels().set_automatic(en); });
    }

    std::vector<float> cells() override
    {
        return with_scene([](image_scene& scene) { return scene.cells(); });
    }

private:
    int add(image_scene& scene, dsp::input_list inputs, int count) override
    {
        scene.add(inputs, count);
        return count;
    }
};

} // namespace

image_sink_f::sptr image_sink_f::make(int rows,
                                      int columns,
                                      const std::string& name,
                                      bool headless,
                                      int width,
                                      int height,
                                      double frame_rate)
{
    constexpr unsigned longest_side = 1 << 16;
    constexpr unsigned most_cells = 1 << 24;
    const unsigned across = within("columns", columns, 1, longest_side);
    return gnuradio::make_block_sptr<image_sink_impl>(
        plot::display_options{ window_title(name, "Image"), width, height, headless },
        frame_rate,
        name,
        within("rows", rows, 1, std::min(longest_side, most_cells / across)),
        across);
}

} // namespace gr::cuda
