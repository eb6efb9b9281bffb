// SPDX-License-Identifier: GPL-3.0-or-later
#include "vulkan/context.h"

#include "runtime/backend_api.h"
#include "runtime/check.h"
#include "runtime/fork.h"
#include "runtime/gpu_probe.h"
#include "vulkan/window.h"

#include <algorithm>
#include <cstring>

namespace gr::cuda::vulkan {
namespace {

constexpr std::array interop_extensions{ VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                         VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME };

// A device that draws on the CPU is only as quick as the machine's load lets it be.
constexpr std::chrono::seconds software_patience(120);

constexpr const char* install_a_driver =
    " Install the GPU's Vulkan driver, or Mesa's lavapipe (mesa-vulkan-drivers).";

bool has_extension(const vk::raii::PhysicalDevice& device, std::string_view name)
{
    const auto all = device.enumerateDeviceExtensionProperties();
    return std::any_of(all.begin(), all.end(), [&](const auto& each) {
        return name == each.extensionName.data();
    });
}

bool can_share_with_cuda(const vk::raii::PhysicalDevice& device)
{
    if (!active_backend().is_gpu()) {
        return false;
    }
    const cudaDeviceProp cuda_device = device_properties();
    const auto ids = device
                         .getProperties2<vk::PhysicalDeviceProperties2,
                                         vk::PhysicalDeviceIDProperties>()
                         .get<vk::PhysicalDeviceIDProperties>();
    return std::memcmp(ids.deviceUUID.data(), cuda_device.uuid.bytes, VK_UUID_SIZE) ==
               0 &&
           std::all_of(interop_extensions.begin(),
                       interop_extensions.end(),
                       [&](auto name) { return has_extension(device, name); });
}

std::optional<uint32_t> drawing_family(const vk::raii::PhysicalDevice& device,
                                       vk::SurfaceKHR surface)
{
    if (device.getProperties().apiVersion < VK_API_VERSION_1_3 ||
        (surface && !has_extension(device, VK_KHR_SWAPCHAIN_EXTENSION_NAME))) {
        return std::nullopt;
    }
    const auto families = device.getQueueFamilyProperties();
    for (uint32_t family = 0; family < families.size(); ++family) {
        if ((families[family].queueFlags & vk::QueueFlagBits::eGraphics) &&
            (!surface || device.getSurfaceSupportKHR(family, surface) == VK_TRUE)) {
            return family;
        }
    }
    return std::nullopt;
}

// The loader unloads the drivers with the last instance, and NVIDIA's 580 stops loading
// after some 40 displays that come and go. So one instance lasts as long as the process.
void keep_drivers_loaded(const vk::ApplicationInfo& application)
{
    static const auto* const loader = new vk::raii::Context;
    [[maybe_unused]] static const auto* const instance =
        new vk::raii::Instance(*loader, vk::InstanceCreateInfo({}, &application));
}

} // namespace

std::unique_ptr<context> context::make(std::shared_ptr<const window> target)
{
    // Without an owner until it has answered, as it must not be destroyed otherwise.
    const auto started = std::make_shared<context*>();
    call_bounded("start", [started, target = std::move(target)] {
        *started = new context(target);
        (*started)->begin();
        (*started)->submit();
    });
    (*started)->finish();
    std::unique_ptr<context> answered(*started);
    keep_exit_handlers_from_children();
    return answered;
}

context::context(std::shared_ptr<const window> target) : d_target(std::move(target))
{
    const vk::ApplicationInfo application("gr-cuda", 0, nullptr, 0, VK_API_VERSION_1_3);
    const auto instance_extensions =
        d_target ? d_target->instance_extensions() : std::vector<const char*>();
    try {
        d_instance = vk::raii::Instance(
            d_loader, vk::InstanceCreateInfo({}, &application, {}, instance_extensions));
        if (d_target) {
            d_surface =
                vk::raii::SurfaceKHR(d_instance, d_target->create_surface(*d_instance));
        }
        choose_device();
        keep_drivers_loaded(application);
    } catch (const vk::SystemError& cause) {
        throw error(std::string("No Vulkan driver works (") + cause.what() + ")." +
                    install_a_driver);
    }

    std::vector<const char*> extensions;
    if (d_shares_with_cuda) {
        extensions.assign(interop_extensions.begin(), interop_extensions.end());
    }
    if (d_target) {
        extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    }
    vk::PhysicalDeviceFeatures features;
    features.largePoints = d_physical.getFeatures().largePoints;
    vk::PhysicalDeviceVulkan13Features features_13;
    features_13.dynamicRendering = VK_TRUE;
    vk::PhysicalDeviceVulkan12Features features_12;
    features_12.timelineSemaphore = VK_TRUE;
    features_12.pNext = &features_13;
    const float priority = 1;
    const vk::DeviceQueueCreateInfo one_queue({}, d_family, 1, &priority);
    d_device = vk::raii::Device(
        d_physical,
        vk::DeviceCreateInfo({}, one_queue, {}, extensions, &features, &features_12));

    d_queue = vk::raii::Queue(d_device, d_family, 0);
    d_pool = vk::raii::CommandPool(
        d_device, { vk::CommandPoolCreateFlagBits::eTransient, d_family });
    d_commands = std::move(vk::raii::CommandBuffers(
                               d_device, { *d_pool, vk::CommandBufferLevel::ePrimary, 1 })
                               .front());
    d_finished = vk::raii::Fence(d_device, vk::FenceCreateInfo());
}

void context::choose_device()
{
    int best_rank = -1;
    for (auto& candidate : vk::raii::PhysicalDevices(d_instance)) {
        const auto family = drawing_family(candidate, *d_surface);
        if (!family) {
            continue;
        }
        const bool shares = can_share_with_cuda(candidate);
        const bool is_hardware =
            candidate.getProperties().deviceType != vk::PhysicalDeviceType::eCpu;
        const int rank = shares ? 2 : static_cast<int>(is_hardware);
        if (rank > best_rank) {
            best_rank = rank;
            d_physical = std::move(candidate);
            d_family = *family;
            d_shares_with_cuda = shares;
            d_patience = is_hardware ? driver_patience : software_patience;
        }
    }
    if (best_rank < 0) {
        throw error(std::string("No Vulkan 1.3 device can draw here.") +
                    install_a_driver);
    }
}

std::string context::device_name() const
{
    return d_physical.getProperties().deviceName.data();
}

vk::raii::DeviceMemory context::allocate(const vk::MemoryRequirements& needs,
                                         vk::MemoryPropertyFlags properties,
                                         const void* next) const
{
    const auto memory = d_physical.getMemoryProperties();
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        if ((needs.memoryTypeBits >> type & 1U) != 0 &&
            (memory.memoryTypes[type].propertyFlags & properties) == properties) {
            return { d_device, vk::MemoryAllocateInfo(needs.size, type, next) };
        }
    }
    throw error(device_name() + " has no memory that is " + vk::to_string(properties));
}

const vk::raii::CommandBuffer& context::begin()
{
    d_pool.reset();
    d_commands.begin({ vk::CommandBufferUsageFlagBits::eOneTimeSubmit });
    return d_commands;
}

void context::submit(std::optional<timeline_point> wait,
                     std::optional<timeline_point> signal)
{
    d_commands.end();
    const vk::PipelineStageFlags stage = vk::PipelineStageFlagBits::eAllCommands;
    vk::TimelineSemaphoreSubmitInfo values;
    vk::SubmitInfo work({}, {}, *d_commands, {}, &values);
    if (wait) {
        work.setWaitSemaphores(wait->semaphore).setWaitDstStageMask(stage);
        values.setWaitSemaphoreValues(wait->value);
    }
    if (signal) {
        work.setSignalSemaphores(signal->semaphore);
        values.setSignalSemaphoreValues(signal->value);
    }
    unless_lost([&] { d_queue.submit(work, *d_finished); });
}

void context::finish()
{
    const auto finishes_within = [this](std::chrono::nanoseconds time) {
        return d_device.waitForFences(*d_finished, VK_TRUE, time.count()) ==
               vk::Result::eSuccess;
    };
    if (!unless_lost([&] { return wait_patiently(d_patience, finishes_within); })) {
        give_up("it did not finish its work within " +
                std::to_string(d_patience.count()) + " s");
    }
    d_device.resetFences(*d_finished);
}

void context::give_up(const std::string& symptom)
{
    d_lost = true;
    throw no_answer(symptom);
}

void transition(const vk::raii::CommandBuffer& commands,
                vk::Image image,
                vk::ImageLayout from,
                vk::ImageLayout to)
{
    const vk::ImageMemoryBarrier barrier(vk::AccessFlagBits::eMemoryWrite,
                                         vk::AccessFlagBits::eMemoryRead |
                                             vk::AccessFlagBits::eMemoryWrite,
                                         from,
                                         to,
                                         VK_QUEUE_FAMILY_IGNORED,
                                         VK_QUEUE_FAMILY_IGNORED,
                                         image,
                                         { vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1 });
    const auto all = vk::PipelineStageFlagBits::eAllCommands;
    commands.pipelineBarrier(all, all, {}, {}, {}, barrier);
}

} // namespace gr::cuda::vulkan
