// SPDX-License-Identifier: GPL-3.0-or-later
#include "vulkan/pipeline.h"

#include "vulkan/canvas.h"

namespace gr::cuda::vulkan {

pipeline::pipeline(const context& gpu, const pipeline_recipe& recipe)
{
    const vk::PushConstantRange constants(
        vk::ShaderStageFlagBits::eVertex, 0, recipe.push_constant_bytes);
    d_layout = vk::raii::PipelineLayout(
        gpu.device(), vk::PipelineLayoutCreateInfo({}, recipe.sets, constants));

    const vk::raii::ShaderModule vertex(gpu.device(), recipe.vertex_shader);
    const vk::raii::ShaderModule fragment(gpu.device(), recipe.fragment_shader);
    const std::array stages{
        vk::PipelineShaderStageCreateInfo(
            {}, vk::ShaderStageFlagBits::eVertex, *vertex, "main"),
        vk::PipelineShaderStageCreateInfo(
            {}, vk::ShaderStageFlagBits::eFragment, *fragment, "main")
    };

    const vk::PipelineVertexInputStateCreateInfo input(
        {}, recipe.bindings, recipe.attributes);
    const vk::PipelineInputAssemblyStateCreateInfo assembly({}, recipe.topology);
    const vk::PipelineViewportStateCreateInfo viewport({}, 1, nullptr, 1, nullptr);
    vk::PipelineRasterizationStateCreateInfo raster;
    raster.lineWidth = 1;
    const vk::PipelineMultisampleStateCreateInfo samples;
    using channel = vk::ColorComponentFlagBits; // alpha stays the background's
    const vk::PipelineColorBlendAttachmentState by_alpha(
        VK_TRUE,
        vk::BlendFactor::eSrcAlpha,
        vk::BlendFactor::eOneMinusSrcAlpha,
        vk::BlendOp::eAdd,
        vk::BlendFactor::eZero,
        vk::BlendFactor::eOne,
        vk::BlendOp::eAdd,
        channel::eR | channel::eG | channel::eB | channel::eA);
    const vk::PipelineColorBlendStateCreateInfo blend({}, VK_FALSE, {}, by_alpha);
    const std::array changing{ vk::DynamicState::eViewport, vk::DynamicState::eScissor };
    const vk::PipelineDynamicStateCreateInfo dynamic({}, changing);
    const vk::PipelineRenderingCreateInfo target(0, canvas::format);

    vk::GraphicsPipelineCreateInfo description({},
                                               stages,
                                               &input,
                                               &assembly,
                                               nullptr,
                                               &viewport,
                                               &raster,
                                               &samples,
                                               nullptr,
                                               &blend,
                                               &dynamic,
                                               *d_layout);
    description.pNext = &target;
    d_pipeline = vk::raii::Pipeline(gpu.device(), nullptr, description);
}

} // namespace gr::cuda::vulkan
