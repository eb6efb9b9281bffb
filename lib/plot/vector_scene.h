// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/displays/vector_tracker.h"
#include "plot/trace_scene.h"

namespace gr::cuda::plot {

//! The running average of each input's vectors, and their extremes.
class vector_scene final : public trace_scene
{
public:
    vector_scene(const std::string& name,
                 const std::vector<std::string>& labels,
                 unsigned length,
                 cudaStream_t stream)
        : trace_scene(
              name, labels, { -0.5, length - 0.5 }, { -0.5, length - 0.5 }, true, stream),
          d_elements{ {}, length },
          d_tracker(labels.size(), length, true, stream)
    {
        show_min_hold(false);
    }

    cell_axis& elements() { return d_elements; }
    dsp::vector_tracker& tracker() { return d_tracker; }
    dsp::trace_store& traces() override { return d_tracker.traces(); }

    void advance(float /*kept*/) override { traces().take_snapshot(); }

private:
    cell_axis points() const override { return d_elements; }

    cell_axis d_elements;
    dsp::vector_tracker d_tracker;
};

} // namespace gr::cuda::plot
