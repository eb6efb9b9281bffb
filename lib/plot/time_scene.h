// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/displays/oscilloscope.h"
#include "plot/trace_scene.h"

namespace gr::cuda::plot {

struct time_options {
    std::string name;
    std::vector<std::string> labels; //!< one for each trace
    double sweep_samples;
    double sample_rate;
};

//! A phosphor oscilloscope, with the newest sweep on top.
class time_scene final : public trace_scene
{
public:
    time_scene(const time_options& options, cudaStream_t stream);

    dsp::oscilloscope& scope() { return d_scope; }
    dsp::trace_store& traces() override { return d_scope.traces(); }

    double sample_rate() const { return d_sample_rate; }
    void set_sample_rate(double rate) { d_sample_rate = rate; }

    //! As oscilloscope::add(), at the present range.
    void add(const dsp::trace_samples& samples, const std::vector<int>& marks);

    void advance(float kept) override;

private:
    cell_axis points() const override;
    trace_style style() override;
    const dsp::extremes* followed() override { return d_scope.screen().recent_values(); }
    void annotate(axes& pen, overlay& page) const override;

    const double d_sweep_samples;
    double d_sample_rate;
    dsp::oscilloscope d_scope;
    dsp::extremes d_glanced;
    bool d_has_samples = false;
    bool d_has_shown_samples = false;
};

} // namespace gr::cuda::plot
