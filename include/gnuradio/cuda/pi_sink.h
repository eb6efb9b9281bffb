// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/cuda/image.h>

namespace gr::cuda {

/*!
 * \brief Estimates π from points in [-1, 1]², and shows the newest of them.
 *
 * Every point is counted; only frames are dropped. Closing the window ends the flowgraph.
 * The message port `estimate` sends a dict of `pi`, `standard_error` and `points` ten
 * times a second and at the end of the stream. Link gnuradio::gnuradio-cuda-display.
 */
class CUDA_API pi_sink : public block
{
public:
    using sptr = std::shared_ptr<pi_sink>;

    /*!
     * \param max_points ends the flowgraph after this many points; 0 for no limit
     * \param headless   draws offscreen, as it does anyway where there is no display
     * \param png_path   if not empty, where the last frame is saved when the block stops
     * \param width      of the frame in pixels, 64 to 8192, until the window is resized
     * \param height     likewise
     * \param frame_rate frames a second, up to 1000; 0 draws only on demand
     */
    static sptr make(uint64_t max_points = 0,
                     bool headless = false,
                     const std::string& png_path = "",
                     int width = 1120,
                     int height = 700,
                     double frame_rate = 60);

    //! NaN until a point has arrived.
    virtual double estimate() = 0;
    virtual double standard_error() = 0;
    virtual uint64_t points() = 0;
    virtual uint64_t points_inside() = 0;

    //! Draws the present state. It may be called from any thread, running or not.
    virtual image frame() = 0;
    virtual void save_png(const std::string& path) = 0;
    virtual uint64_t frames_drawn() const = 0;

    //! Whether Vulkan draws from the ring itself, rather than from a copy.
    virtual bool shares_memory() const = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
