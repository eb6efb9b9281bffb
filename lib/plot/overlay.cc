// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/overlay.h"

#include "runtime/check.h"

#include "overlay.frag.h"
#include "overlay.vert.h"

#include <boost/locale/encoding_utf.hpp>

#include <cstring>

namespace gr::cuda::plot {
namespace {

struct box {
    std::array<float, 4> place;
    colour fill;
    int32_t glyph_offset;
};

constexpr int solid = -1;
constexpr size_t most_boxes = 16384;
constexpr size_t atlas_bytes = size_t{ 4 } << 20;
constexpr int largest_pixel_size = 256;

constexpr auto storage = vk::DescriptorType::eStorageBuffer;
const vk::DescriptorSetLayoutBinding
    atlas_binding(0, storage, 1, vk::ShaderStageFlagBits::eFragment);
const vk::DescriptorPoolSize one_buffer(storage, 1);

} // namespace

overlay::overlay(const vulkan::context& gpu)
    : d_boxes(gpu, most_boxes * sizeof(box), vk::BufferUsageFlagBits::eVertexBuffer),
      d_coverage(gpu, atlas_bytes, vk::BufferUsageFlagBits::eStorageBuffer),
      d_atlas(d_coverage.data(), atlas_bytes),
      d_set_layout(gpu.device(), vk::DescriptorSetLayoutCreateInfo({}, atlas_binding)),
      d_pool(gpu.device(),
             vk::DescriptorPoolCreateInfo(
                 vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet, 1, one_buffer)),
      d_pipeline(gpu,
                 { vulkan::spirv(overlay_vert),
                   vulkan::spirv(overlay_frag),
                   vk::PrimitiveTopology::eTriangleStrip,
                   2 * sizeof(float),
                   { { 0, sizeof(box), vk::VertexInputRate::eInstance } },
                   { { 0, 0, vk::Format::eR32G32B32A32Sfloat, offsetof(box, place) },
                     { 1, 0, vk::Format::eR32G32B32A32Sfloat, offsetof(box, fill) },
                     { 2, 0, vk::Format::eR32Sint, offsetof(box, glyph_offset) } },
                   { *d_set_layout } })
{
    d_set =
        std::move(vk::raii::DescriptorSets(
                      gpu.device(), vk::DescriptorSetAllocateInfo(*d_pool, *d_set_layout))
                      .front());
    const vk::DescriptorBufferInfo atlas(d_coverage.get(), 0, VK_WHOLE_SIZE);
    gpu.device().updateDescriptorSets(
        vk::WriteDescriptorSet(*d_set, 0, 0, storage, {}, atlas), {});
}

void overlay::clear()
{
    d_box_count = 0;
    d_atlas.trim();
}

void overlay::add(
    int x, int y, int width, int height, const colour& fill, int glyph_offset)
{
    if (d_box_count == most_boxes) {
        throw error("A frame has too much text.");
    }
    const box added{ { static_cast<float>(x),
                       static_cast<float>(y),
                       static_cast<float>(width),
                       static_cast<float>(height) },
                     fill,
                     glyph_offset };
    std::memcpy(d_boxes.data() + d_box_count++ * sizeof(box), &added, sizeof(box));
}

void overlay::add_box(int x, int y, int width, int height, const colour& fill)
{
    add(x, y, width, height, fill, solid);
}

int overlay::add_text(
    int x, int y, int pixel_size, const colour& ink, std::string_view text)
{
    pixel_size = std::clamp(pixel_size, 1, largest_pixel_size);
    for (const char32_t character : boost::locale::conv::utf_to_utf<char32_t>(
             text.data(), text.data() + text.size())) {
        const glyph& shape = d_atlas.get(character, pixel_size);
        add(x + shape.left, y - shape.top, shape.width, shape.height, ink, shape.offset);
        x += shape.advance;
    }
    return x;
}

int overlay::text_width(int pixel_size, std::string_view text)
{
    const uint32_t boxes = d_box_count;
    const int width = add_text(0, 0, pixel_size, {}, text);
    d_box_count = boxes;
    return width;
}

void overlay::draw(const vk::raii::CommandBuffer& commands,
                   vk::Extent2D canvas_size) const
{
    d_pipeline.bind(commands,
                    std::array{ static_cast<float>(canvas_size.width),
                                static_cast<float>(canvas_size.height) });
    commands.bindDescriptorSets(
        vk::PipelineBindPoint::eGraphics, d_pipeline.layout(), 0, *d_set, {});
    commands.bindVertexBuffers(0, d_boxes.get(), vk::DeviceSize{ 0 });
    commands.draw(4, d_box_count, 0, 0);
}

} // namespace gr::cuda::plot
