// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "sinks/display_block.h"

#include <gnuradio/cuda/display_sink.h>

namespace gr::cuda {

//! Implements the display_sink \p Interface with a \p Scene.
template <class Interface, class Scene>
class scene_sink : public display_block<Interface, Scene>
{
public:
    void set_paused(bool paused) final { this->d_display->set_paused(paused); }
    bool paused() const final { return this->d_display->paused(); }
    bool has_open_window() const final { return this->d_display->has_open_window(); }

    uint64_t samples() final
    {
        const uint64_t queued = d_samples;
        this->synchronize_stream();
        return queued;
    }

    void forecast(int /*noutput_items*/, gr_vector_int& ninput_items_required) final
    {
        ninput_items_required[0] = this->output_multiple();
    }

protected:
    using display_block<Interface, Scene>::display_block;

    //! Gives the scene some of the samples, and returns how many to consume.
    virtual int add(Scene& scene, const float2* samples, int count) = 0;

private:
    int device_work(int /*noutput_items*/,
                    gr_vector_int& ninput_items,
                    gr_vector_const_void_star& input_items,
                    gr_vector_void_star& /*output_items*/) final
    {
        if (this->should_end()) {
            return gr::block::WORK_DONE;
        }
        const int taken = this->with_scene([&](Scene& scene) {
            return add(
                scene, static_cast<const float2*>(input_items[0]), ninput_items[0]);
        });
        d_samples += taken;
        this->consume_each(taken);
        return taken;
    }

    std::atomic<uint64_t> d_samples{ 0 };
};

inline std::string window_title(const std::string& name, const char* otherwise)
{
    within("the length of name", static_cast<int64_t>(name.size()), 0, 512);
    return "gr-cuda: " + (name.empty() ? otherwise : name);
}

} // namespace gr::cuda
