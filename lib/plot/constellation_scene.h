// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/displays/density_map.h"
#include "plot/painted_scene.h"

namespace gr::cuda::plot {

//! A fading density plot of complex samples.
class constellation_scene final : public painted_scene
{
public:
    constellation_scene(std::string name, double extent, cudaStream_t stream);

    void add(const float2* samples, unsigned count) { d_density.add(samples, count); }

    //! Throws std::invalid_argument unless it is from 1e-12 to 1e12.
    void set_extent(double extent);
    double extent() const { return d_extent; }

    void advance(float kept) override { d_density.advance(kept); }
    void paint(const picture& target, overlay& page) override;
    void handle(const vulkan::input_event& event) override;
    std::string help() const override { return "wheel or + − zoom"; }

private:
    std::string d_name;
    cudaStream_t d_stream;
    dsp::density_map d_density;
    double d_extent = 0;
};

} // namespace gr::cuda::plot
