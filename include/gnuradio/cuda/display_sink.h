// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/cuda/image.h>

namespace gr::cuda {

/*!
 * \brief What the displays of signals share.
 *
 * They take in every sample, and drop only frames. With no display, or if made headless,
 * they draw offscreen. Closing the window ends the flowgraph. Link
 * gnuradio::gnuradio-cuda-display.
 */
class CUDA_API display_sink : public block
{
public:
    //! Draws a frame now.
    virtual image frame() = 0;
    virtual void save_png(const std::string& path) = 0;
    virtual uint64_t frames_drawn() const = 0;

    //! The items taken in so far, on each input. Their work is finished when this
    //! returns.
    virtual uint64_t samples() = 0;

    //! A pause holds the picture, not the stream.
    virtual void set_paused(bool paused) = 0;
    virtual bool paused() const = 0;

    //! Whether there is a window that the user has not closed.
    virtual bool has_open_window() const = 0;

    //! Whether Vulkan draws from CUDA's memory, rather than from a copy.
    virtual bool shares_memory() const = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
