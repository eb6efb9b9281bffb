// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "vulkan/context.h"

namespace gr::cuda::vulkan {

//! A buffer that the host reads or writes between two submissions.
class mapped_buffer
{
public:
    mapped_buffer(const context& gpu, size_t bytes, vk::BufferUsageFlags usage)
        : d_buffer(gpu.device(), vk::BufferCreateInfo({}, bytes, usage))
    {
        d_memory = gpu.allocate(d_buffer.getMemoryRequirements(),
                                vk::MemoryPropertyFlagBits::eHostVisible |
                                    vk::MemoryPropertyFlagBits::eHostCoherent);
        d_buffer.bindMemory(*d_memory, 0);
        d_data = static_cast<uint8_t*>(d_memory.mapMemory(0, VK_WHOLE_SIZE));
    }

    vk::Buffer get() const { return *d_buffer; }
    uint8_t* data() const { return d_data; }

private:
    vk::raii::DeviceMemory d_memory{ nullptr };
    vk::raii::Buffer d_buffer;
    uint8_t* d_data = nullptr;
};

} // namespace gr::cuda::vulkan
