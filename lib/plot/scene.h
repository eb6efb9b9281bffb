// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/axes.h"
#include "vulkan/input_event.h"

namespace gr::cuda::plot {

//! What a scene_display shows. It queues its work on the block's stream, under its lock.
class scene
{
public:
    virtual ~scene() = default;

    //! Takes in the samples added since the last call. What persists fades to \p kept of
    //! itself.
    virtual void advance(float kept) = 0;

    //! Queues what paint() will need to know on the host. The stream finishes it in
    //! between.
    virtual void measure(int /*width*/, int /*height*/) {}

    //! Queues the data's pixels, and writes everything else on \p page.
    virtual void paint(const picture& target, overlay& page) = 0;

    virtual void handle(const vulkan::input_event& event) = 0;

    //! The keys that it answers to, for the foot of a window.
    virtual std::string help() const = 0;
};

} // namespace gr::cuda::plot
