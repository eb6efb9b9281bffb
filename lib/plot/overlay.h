// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/glyph_atlas.h"
#include "vulkan/mapped_buffer.h"
#include "vulkan/pipeline.h"

#include <string_view>

namespace gr::cuda::plot {

using colour = std::array<float, 4>;

constexpr colour from_hex(uint32_t rgb)
{
    return { static_cast<float>(rgb >> 16 & 0xFF) / 255,
             static_cast<float>(rgb >> 8 & 0xFF) / 255,
             static_cast<float>(rgb & 0xFF) / 255,
             1 };
}

//! Rectangles and text, in pixels from the canvas's top left corner.
class overlay
{
public:
    explicit overlay(const vulkan::context& gpu);

    //! Starts a frame. The last one must be finished.
    void clear();

    void add_box(int x, int y, int width, int height, const colour& fill);

    //! Writes UTF-8 \p text on the baseline \p y, and returns the x at which it ends.
    int add_text(int x, int y, int pixel_size, const colour& ink, std::string_view text);

    int text_width(int pixel_size, std::string_view text);

    void draw(const vk::raii::CommandBuffer& commands, vk::Extent2D canvas_size) const;

private:
    void add(int x, int y, int width, int height, const colour& fill, int glyph_offset);

    vulkan::mapped_buffer d_boxes;
    uint32_t d_box_count = 0;
    vulkan::mapped_buffer d_coverage;
    glyph_atlas d_atlas;
    vk::raii::DescriptorSetLayout d_set_layout;
    vk::raii::DescriptorPool d_pool;
    vk::raii::DescriptorSet d_set{ nullptr };
    vulkan::pipeline d_pipeline;
};

} // namespace gr::cuda::plot
