// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/overlay.h"
#include "vulkan/canvas.h"
#include "vulkan/input_event.h"
#include "vulkan/ring_feed.h"

namespace gr::cuda::plot {

//! What Vulkan reads for one frame.
struct frame_data {
    vulkan::ring_span span;
    //! The block's later work overwrites such data, so must wait until it has been drawn.
    bool is_in_input_ring = false;
};

/*!
 * What a scene_display shows. It queues its work on the block's stream, under the
 * display's lock. A frame is advance(), measure(), compose() and record().
 */
class scene
{
public:
    virtual ~scene() = default;

    //! Before the first frame. Both outlive the last.
    virtual void attach(const vulkan::context& /*gpu*/, const vulkan::ring_feed& /*feed*/)
    {
    }

    //! Whether time alone has changed the picture.
    virtual bool has_aged() { return false; }

    //! Takes in the samples added since the last call. What persists fades to \p kept of
    //! itself.
    virtual void advance(float /*kept*/) {}

    //! Queues what compose() will need to know on the host. The stream finishes it in
    //! between.
    virtual void measure(int /*width*/, int /*height*/) {}

    //! Queues whatever makes the frame's data, and writes the text and lines on \p page.
    virtual frame_data compose(vk::Extent2D size, overlay& page) = 0;

    //! Draws \p page and \p data. Unless that is in the input ring, the lock is not held.
    virtual void record(const vk::raii::CommandBuffer& commands,
                        const vulkan::canvas& target,
                        overlay& page,
                        const vulkan::vertex_parts& data) const = 0;

    virtual void handle(const vulkan::input_event& /*event*/) {}

    //! The keys that it answers to, for the foot of a window. With none, the window has
    //! no keys to pause or save either.
    virtual std::string help() const { return ""; }
};

} // namespace gr::cuda::plot
