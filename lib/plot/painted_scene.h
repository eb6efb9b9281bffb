// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/axes.h"
#include "plot/scene.h"

namespace gr::cuda::plot {

//! A scene whose kernels paint its data as pixels, in memory that Vulkan shares.
class painted_scene : public scene
{
public:
    frame_data compose(vk::Extent2D size, overlay& page) final
    {
        const size_t bytes = sizeof(uint32_t) * size.width * size.height;
        if (!d_pixels || d_pixels->size() < bytes) {
            d_pixels = make_device_ring(bytes);
        }
        paint({ reinterpret_cast<uint32_t*>(d_pixels->data()),
                static_cast<int>(size.width),
                static_cast<int>(size.height) },
              page);
        return { { d_pixels, 0, bytes } };
    }

    void record(const vk::raii::CommandBuffer& commands,
                const vulkan::canvas& target,
                overlay& page,
                const vulkan::vertex_parts& pixels) const final
    {
        target.begin_drawing(commands, pixels.buffer);
        page.draw(commands, target.size());
        target.end_drawing(commands);
    }

private:
    //! Queues the data's pixels, and writes everything else on \p page.
    virtual void paint(const picture& target, overlay& page) = 0;

    std::shared_ptr<ring> d_pixels;
};

} // namespace gr::cuda::plot
