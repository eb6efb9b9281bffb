// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/chart_figures.h"
#include "plot/navigator.h"
#include "plot/painted_scene.h"
#include "plot/value_range.h"

namespace gr::cuda::plot {

//! What an axis measures, in the user's words.
struct quantity {
    std::string label;
    std::string unit;

    axis scale(double from, double to) const;
    std::string title() const;

    //! With its unit, and digits enough to show \p resolution.
    std::string written(double value, double resolution) const;

private:
    //! The unit if SI prefixes suit it, as they do not a dB or a km. Else null.
    const char* prefixed_unit() const;
};

//! Evenly spaced cells along an axis.
struct cell_axis {
    quantity measured;
    unsigned cells;
    double start = 0; //!< the middle of the first
    double step = 1;

    //! Throws unless both are finite, and \p new_step is not 0.
    void set(double new_start, double new_step);

    double value_at(double share) const { return start + (share * cells - 0.5) * step; }
    axis scale(const part_in_view& part) const;
    unsigned cell_at(double share) const;
    std::string written(unsigned cell) const;
};

//! One panel with labelled axes, which the user can zoom, pan and read at the pointer.
class chart_scene : public painted_scene
{
public:
    value_range& levels() { return d_levels; }
    quantity& values() { return d_values; }

    void measure(int width, int height) final;
    void handle(const vulkan::input_event& event) override;
    std::string help() const override;

    //! What the last frame read out at the pointer.
    const std::vector<std::string>& read_out() const { return d_read_out; }

protected:
    chart_scene(std::string name,
                const navigator& view,
                bool autoscales,
                cudaStream_t stream);

    //! Writes the horizontal axis, and the vertical one with its title in the heading.
    void write_axes(axes& pen,
                    const quantity& across,
                    const axis& across_scale,
                    const quantity& up,
                    const axis& up_scale) const;

    cudaStream_t d_stream;
    navigator d_view;
    value_range d_levels;
    quantity d_values;
    int d_text = 0; //!< its size in pixels

private:
    //! In sizes of the text.
    virtual int right_margin() const { return 3; }

    virtual void measure_data(chart_figures* figures) = 0;
    virtual void paint_data(const picture& target) = 0;
    virtual void annotate(axes& pen, overlay& page) const = 0;
    virtual std::vector<std::string> reading(point cursor,
                                             const chart_figures& figures) const = 0;

    void paint(const picture& target, overlay& page) final;

    std::string d_name;
    device_array<chart_figures> d_measured{ 1 };
    pinned_array<chart_figures> d_figures{ 1 };
    std::vector<std::string> d_read_out;
};

} // namespace gr::cuda::plot
