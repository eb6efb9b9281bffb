// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <vulkan/vulkan_raii.hpp>

#include <optional>

namespace gr::cuda::vulkan {

class window;

//! A point on a timeline semaphore.
struct timeline_point {
    vk::Semaphore semaphore;
    uint64_t value;
};

/*!
 * A Vulkan device with one queue and one command buffer, for one thread at a time.
 *
 * The device is CUDA's own if that can draw (and present to the window, if there is one),
 * and otherwise the best that can.
 */
class context
{
public:
    //! \param target null to draw offscreen only
    explicit context(const window* target);

    const vk::raii::PhysicalDevice& physical_device() const { return d_physical; }
    const vk::raii::Device& device() const { return d_device; }
    const vk::raii::Queue& queue() const { return d_queue; }
    uint32_t queue_family() const { return d_family; }
    vk::SurfaceKHR surface() const { return *d_surface; }
    std::string device_name() const;

    //! Whether the device can import CUDA's memory and share semaphores with it.
    bool shares_with_cuda() const { return d_shares_with_cuda; }

    //! \param next extends the allocation request, for an import
    vk::raii::DeviceMemory allocate(const vk::MemoryRequirements& needs,
                                    vk::MemoryPropertyFlags properties,
                                    const void* next = nullptr) const;

    //! Starts the next commands. The last must have been finish()ed.
    const vk::raii::CommandBuffer& begin();
    void submit(std::optional<timeline_point> wait = {},
                std::optional<timeline_point> signal = {});
    void finish();

private:
    void choose_device();

    vk::raii::Context d_loader;
    vk::raii::Instance d_instance{ nullptr };
    vk::raii::SurfaceKHR d_surface{ nullptr };
    vk::raii::PhysicalDevice d_physical{ nullptr };
    uint32_t d_family = 0;
    bool d_shares_with_cuda = false;
    vk::raii::Device d_device{ nullptr };
    vk::raii::Queue d_queue{ nullptr };
    vk::raii::CommandPool d_pool{ nullptr };
    vk::raii::CommandBuffer d_commands{ nullptr };
};

//! A full barrier that also moves a colour image to the layout \p to.
void transition(const vk::raii::CommandBuffer& commands,
                vk::Image image,
                vk::ImageLayout from,
                vk::ImageLayout to);

} // namespace gr::cuda::vulkan
