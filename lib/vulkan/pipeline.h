// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "vulkan/context.h"

namespace gr::cuda::vulkan {

template <size_t Words>
vk::ShaderModuleCreateInfo spirv(const uint32_t (&code)[Words])
{
    return { {}, sizeof(code), code };
}

struct pipeline_recipe {
    vk::ShaderModuleCreateInfo vertex_shader;
    vk::ShaderModuleCreateInfo fragment_shader;
    vk::PrimitiveTopology topology;
    uint32_t push_constant_bytes; //!< for the vertex shader
    std::vector<vk::VertexInputBindingDescription> bindings = {};
    std::vector<vk::VertexInputAttributeDescription> attributes = {};
    std::vector<vk::DescriptorSetLayout> sets = {};
};

//! Draws on a canvas, blending by alpha.
class pipeline
{
public:
    pipeline(const context& gpu, const pipeline_recipe& recipe);

    vk::PipelineLayout layout() const { return *d_layout; }

    template <class Constants>
    void bind(const vk::raii::CommandBuffer& commands, const Constants& constants) const
    {
        commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *d_pipeline);
        commands.pushConstants<Constants>(
            *d_layout, vk::ShaderStageFlagBits::eVertex, 0, constants);
    }

private:
    vk::raii::PipelineLayout d_layout{ nullptr };
    vk::raii::Pipeline d_pipeline{ nullptr };
};

} // namespace gr::cuda::vulkan
