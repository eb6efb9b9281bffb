// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/constellation_sink_c.h>

#include "plot/constellation_scene.h"
#include "sinks/scene_sink.h"

namespace gr::cuda {
namespace {

using plot::constellation_scene;

class constellation_sink_impl final
    : public scene_sink<constellation_sink_c, constellation_scene>
{
public:
    constellation_sink_impl(const plot::display_options& options,
                            double frame_rate,
                            const std::string& name,
                            double extent)
        : scene_sink("cuda_constellation_sink_c",
                     one_port(sizeof(gr_complex)),
                     options,
                     frame_rate,
                     name,
                     extent)
    {
    }

    double extent() override
    {
        return with_scene([](constellation_scene& scene) { return scene.extent(); });
    }

    void set_extent(double extent) override
    {
        with_scene([&](constellation_scene& scene) { scene.set_extent(extent); });
    }

private:
    int add(constellation_scene& scene, dsp::input_list inputs, int count) override
    {
        const auto* samples = static_cast<const float2*>(inputs.pointers[0]);
        scene.add(samples, count);
        return count;
    }
};

} // namespace

constellation_sink_c::sptr constellation_sink_c::make(double extent,
                                                      const std::string& name,
                                                      bool headless,
                                                      int width,
                                                      int height,
                                                      double frame_rate)
{
    return gnuradio::make_block_sptr<constellation_sink_impl>(
        plot::display_options{
            window_title(name, "Constellation"), width, height, headless },
        frame_rate,
        name,
        extent);
}

} // namespace gr::cuda
