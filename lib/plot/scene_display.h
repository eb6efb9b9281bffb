// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/scene.h"
#include "plot/viewport.h"
#include "runtime/stream.h"
#include "vulkan/ring_feed.h"

#include <chrono>
#include <mutex>

namespace gr::cuda::plot {

struct display_options {
    std::string title;
    int width;
    int height;
    bool headless;
};

/*!
 * Shows a scene in a window, or to whoever asks for a frame. Data that is not in the
 * input ring goes to Vulkan on a stream of its own, so that it never holds up the
 * samples. All methods are safe from any thread.
 */
class scene_display
{
public:
    scene_display(std::unique_ptr<scene> shown,
                  cudaStream_t data_stream,
                  const display_options& options);

    //! Waits for the streams, which may still refer to the scene.
    ~scene_display();

    //! Calls \p act, which may use the scene and queue on its stream.
    template <class Act>
    auto with_scene(const Act& act)
    {
        active_backend().bind_thread();
        return ask_scene([&](scene& shown) {
            d_changed = true;
            return act(shown);
        });
    }

    //! For what does not change the picture. To queue work, bind the thread first.
    template <class Act>
    auto ask_scene(const Act& act)
    {
        const std::lock_guard lock(d_scene_mutex);
        return act(*d_scene);
    }

    viewport& view() { return d_viewport; }
    void show() { d_viewport.show(); }
    bool closed() const { return d_viewport.closed(); }
    bool has_open_window() const { return d_viewport.has_window() && !closed(); }

    void set_paused(bool paused);
    bool paused() const { return d_paused; }

    //! Answers the user, and draws and presents a frame if there is anything new to see.
    void refresh();
    image frame();

    uint64_t frames_drawn() const { return d_frames; }
    bool shares_memory() const { return d_feed->shares_memory(); }

private:
    using clock = std::chrono::steady_clock;

    void draw(bool for_window);
    void answer(const vulkan::input_event& input);
    void write_foot(vk::Extent2D size);
    void save_picture();

    cudaStream_t d_data_stream;
    std::atomic<bool> d_changed{ true };
    std::atomic<bool> d_paused{ false };

    std::mutex d_drawing_mutex; // for all but the scene, and taken before the scene's
    viewport d_viewport;
    overlay d_page;
    std::mutex d_scene_mutex;
    std::unique_ptr<scene> d_scene; // after the viewport, whose device it may use
    const bool d_takes_keys;
    std::unique_ptr<vulkan::ring_feed> d_feed;
    stream d_hand_over;
    event d_link;
    clock::time_point d_advanced = clock::now();
    std::string d_notice;
    std::atomic<uint64_t> d_frames{ 0 };
};

} // namespace gr::cuda::plot
