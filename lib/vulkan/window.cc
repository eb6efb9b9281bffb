// SPDX-License-Identifier: GPL-3.0-or-later
#include "vulkan/window.h"

#include "runtime/check.h"
#include "runtime/log.h"
#include "vulkan/window_thread.h"

#include <GLFW/glfw3.h>

namespace gr::cuda::vulkan {

std::unique_ptr<window> window::open(const std::string& title, int width, int height)
{
    try {
        std::unique_ptr<window> opened(new window(window_thread::acquire()));
        opened->d_thread->call([&] { opened->create(title, width, height); });
        return opened;
    } catch (const error& cause) {
        module_log().info("Drawing offscreen: {:s}", cause.what());
        return nullptr;
    }
}

window::~window()
{
    d_thread->call([this] { glfwDestroyWindow(d_handle); });
}

window& window::of(GLFWwindow* handle)
{
    return *static_cast<window*>(glfwGetWindowUserPointer(handle));
}

void window::create(const std::string& title, int width, int height)
{
    static_cast<void>(instance_extensions()); // throws if Vulkan cannot present at all
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    d_handle = glfwCreateWindow(width, height, title.c_str(), nullptr, nullptr);
    if (d_handle == nullptr) {
        throw_glfw_error("glfwCreateWindow");
    }
    glfwSetWindowUserPointer(d_handle, this);

    static constexpr auto resized = [](GLFWwindow* handle, int across, int down) {
        of(handle).d_size =
            VkExtent2D{ static_cast<uint32_t>(across), static_cast<uint32_t>(down) };
        of(handle).d_damaged = true;
    };
    static constexpr auto close = [](GLFWwindow* handle) {
        of(handle).d_closed = true;
        glfwHideWindow(handle);
    };
    glfwSetFramebufferSizeCallback(d_handle, resized);
    glfwSetWindowCloseCallback(d_handle, close);
    glfwSetKeyCallback(d_handle, [](GLFWwindow* handle, int key, int, int action, int) {
        if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS) {
            close(handle);
        }
    });
    glfwSetWindowIconifyCallback(d_handle, [](GLFWwindow* handle, int minimised) {
        of(handle).d_minimised = minimised == GLFW_TRUE;
        of(handle).d_damaged = true;
    });
    glfwSetWindowRefreshCallback(d_handle,
                                 [](GLFWwindow* handle) { of(handle).d_damaged = true; });
    glfwGetFramebufferSize(d_handle, &width, &height);
    resized(d_handle, width, height);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): needs GLFW to be up
std::vector<const char*> window::instance_extensions() const
{
    uint32_t count = 0;
    const char** names = glfwGetRequiredInstanceExtensions(&count);
    if (names == nullptr) {
        throw_glfw_error("glfwGetRequiredInstanceExtensions");
    }
    return { names, names + count };
}

VkSurfaceKHR window::create_surface(VkInstance instance) const
{
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    if (glfwCreateWindowSurface(instance, d_handle, nullptr, &surface) != VK_SUCCESS) {
        throw_glfw_error("glfwCreateWindowSurface");
    }
    return surface;
}

void window::show()
{
    d_thread->call([this] {
        glfwShowWindow(d_handle);
        d_closed = false;
        d_shown = true;
        d_damaged = true;
    });
}

} // namespace gr::cuda::vulkan
