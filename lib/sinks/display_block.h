// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/ports.h"
#include "plot/png.h"
#include "plot/scene_display.h"
#include "sinks/background_steps.h"
#include "sinks/display_handle.h"
#include "sinks/run_ender.h"

namespace gr::cuda {

//! Implements what every sink's \p Interface has: it shows a \p Scene, frame after frame.
template <class Interface, class Scene>
class display_block : public Interface
{
public:
    image frame() final { return d_display->frame(); }
    void save_png(const std::string& path) final { plot::write_png(frame(), path); }
    uint64_t frames_drawn() const final { return d_display->frames_drawn(); }
    bool shares_memory() const final { return d_display->shares_memory(); }

protected:
    //! The scene is made of \p arguments and the stream.
    template <class... Arguments>
    display_block(const std::string& block_name,
                  const io_signature::sptr& inputs,
                  const plot::display_options& options,
                  double frame_rate,
                  const Arguments&... arguments)
        : Interface(block_name, inputs, no_ports()),
          d_frame_rate(checked_frame_rate(frame_rate)),
          d_display(std::make_unique<plot::scene_display>(
              std::make_unique<Scene>(arguments..., this->d_stream),
              this->d_stream,
              options))
    {
    }

    template <class Act>
    auto with_scene(const Act& act)
    {
        return d_display->with_scene(
            [&](plot::scene& shown) { return act(static_cast<Scene&>(shown)); });
    }

    //! As scene_display::ask_scene().
    template <class Act>
    auto ask_scene(const Act& act)
    {
        return d_display->ask_scene(
            [&](plot::scene& shown) { return act(static_cast<Scene&>(shown)); });
    }

    // The frames go on after the run, so that its last picture can be explored.
    void on_start() override
    {
        d_background.begin_run();
        d_display->show();
        if (d_frame_rate > 0 && !d_frames) {
            d_frames = ticker::start(d_frame_rate, [this] {
                d_background.attempt([this] { d_display->refresh(); });
            });
        }
        d_ender.begin_run();
    }

    void on_stop() override
    {
        d_ender.end_run();
        if (d_frames) {
            d_frames->await_tick(); // if that frame fails, this run has failed
        }
    }

    bool should_end() const
    {
        return d_has_enough || d_background.failed() || d_display->closed();
    }

    const double d_frame_rate;
    display_handle d_display;
    background_steps d_background{ *this };
    std::atomic<bool> d_has_enough{ false }; //!< ends this run and every later one

private:
    run_ender d_ender{ *this, [this] { return should_end(); } };
    ticker::pointer d_frames;
};

} // namespace gr::cuda
