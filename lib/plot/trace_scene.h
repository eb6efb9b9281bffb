// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/growing_array.h"
#include "plot/chart_scene.h"
#include "plot/trace_picture.h"

namespace gr::cuda::plot {

//! A chart of some lines, each with a max hold and a min hold.
class trace_scene : public chart_scene
{
public:
    virtual dsp::trace_store& traces() = 0;

    void set_label(unsigned trace, std::string label);
    void show_max_hold(bool shown) { d_shows_max_hold = shown; }
    void show_min_hold(bool shown) { d_shows_min_hold = shown; }

    void handle(const vulkan::input_event& event) override;
    std::string help() const override;

protected:
    //! \p line and \p holds say where those curves lie on the whole axis.
    trace_scene(std::string name,
                std::vector<std::string> labels,
                point_range line,
                point_range holds,
                bool autoscales,
                cudaStream_t stream);

    void annotate(axes& pen, overlay& page) const override;

    double line_points_per_pixel() const;

private:
    //! The lines' points along the axis.
    virtual cell_axis points() const = 0;
    virtual trace_style style() { return { d_levels.bottom(), d_levels.top(), 1, {} }; }

    //! As trace_view::followed.
    virtual const dsp::extremes* followed() { return nullptr; }

    unsigned point_at(int x) const;
    void measure_data(chart_figures* figures) final;
    void paint_data(const picture& target) final;
    std::vector<std::string> reading(point cursor,
                                     const chart_figures& figures) const final;

    std::vector<std::string> d_labels;
    const point_range d_line;
    const point_range d_holds;
    bool d_shows_max_hold = true;
    bool d_shows_min_hold = true;
    dsp::growing_array<dsp::extremes> d_spans;
};

} // namespace gr::cuda::plot
