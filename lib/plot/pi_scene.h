// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/displays/circle_count.h"
#include "plot/scene.h"

#include <chrono>

namespace gr::cuda::plot {

/*!
 * The unit circle in its square, the newest points in two colours, and the figures beside
 * them. Vulkan draws the points straight from the input's ring.
 */
class pi_scene final : public scene
{
public:
    explicit pi_scene(cudaStream_t stream) : d_counter(stream) {}

    //! Forgets the points of the last run, but not their count.
    void begin_run();
    void end_run();

    /*!
     * Counts \p points. \p newest, which ends with them, is drawn from now on: the caller
     * keeps it in the ring until it has queued the next add().
     */
    void add(const float2* points, size_t count, const vulkan::ring_span& newest);

    uint64_t points() const { return d_counter.points(); }

    //! The caller awaits the result without the display's lock, and before the next call.
    const dsp::tally_copy& request_tally();

    void attach(const vulkan::context& gpu, const vulkan::ring_feed& feed) override;
    bool has_aged() override;
    void measure(int width, int height) override;
    frame_data compose(vk::Extent2D size, overlay& page) override;
    void record(const vk::raii::CommandBuffer& commands,
                const vulkan::canvas& target,
                overlay& page,
                const vulkan::vertex_parts& points) const override;

private:
    using clock = std::chrono::steady_clock;
    struct milestone {
        clock::time_point time;
        uint64_t points = 0;
    };
    struct plot_area { // as in plot_area.glsl
        colour inside;
        colour outside;
        std::array<float, 2> canvas_size;
        std::array<float, 2> centre;
        float radius;
        float stroke;
    };

    void measure_rate_since(milestone from);
    std::string how_it_is_drawn() const;
    void write_panel(overlay& page, int left, int top, float unit) const;

    dsp::circle_counter d_counter;
    dsp::tally_copy d_callers_tally;
    dsp::tally_copy d_frames_tally;
    vulkan::ring_span d_newest;

    bool d_running = false;
    milestone d_run_start;
    milestone d_rate_start;
    double d_points_per_second = 0;

    std::string d_device_name;
    const vulkan::ring_feed* d_feed = nullptr;
    std::unique_ptr<vulkan::pipeline> d_points;
    std::unique_ptr<vulkan::pipeline> d_circle;
    plot_area d_area{};
};

} // namespace gr::cuda::plot
