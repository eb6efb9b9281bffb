// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/displays/vector_tracker.h"
#include "plot/chart_scene.h"
#include "plot/image_picture.h"

namespace gr::cuda::plot {

//! A matrix in colours. A frame shows each cell's peak since the last frame.
class image_scene final : public chart_scene
{
public:
    image_scene(std::string name, unsigned rows, unsigned columns, cudaStream_t stream);

    cell_axis& rows() { return d_rows; }
    cell_axis& columns() { return d_columns; }

    void add(dsp::input_list input, unsigned matrices);

    //! Those that the next frame would show. It waits for the stream.
    std::vector<float> cells();

    void advance(float kept) override;

private:
    int right_margin() const override { return 8; }
    rectangle colour_bar() const;
    image_view in_view();

    void measure_data(chart_figures* figures) override;
    void paint_data(const picture& target) override;
    void annotate(axes& pen, overlay& page) const override;
    std::vector<std::string> reading(point cursor,
                                     const chart_figures& figures) const override;

    cell_axis d_rows;
    cell_axis d_columns;
    dsp::vector_tracker d_tracker;
    bool d_has_new_matrices = false;
};

} // namespace gr::cuda::plot
