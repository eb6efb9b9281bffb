// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "plot/chart_scene.h"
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
        std::fill(ninput_items_required.begin(),
                  ninput_items_required.end(),
                  this->output_multiple());
    }

protected:
    using display_block<Interface, Scene>::display_block;

    //! Gives the scene some of the \p count items, and returns how many to consume.
    virtual int add(Scene& scene, dsp::input_list inputs, int count) = 0;

private:
    int device_work(int /*noutput_items*/,
                    gr_vector_int& ninput_items,
                    gr_vector_const_void_star& input_items,
                    gr_vector_void_star& /*output_items*/) final
    {
        if (this->should_end()) {
            return gr::block::WORK_DONE;
        }
        const int count = dsp::limit_to_32_bit_indices(
            *std::min_element(ninput_items.begin(), ninput_items.end()),
            this->input_signature()->sizeof_stream_item(0));
        const int taken = this->with_scene([&](Scene& scene) {
            return add(scene, { input_items.data(), input_items.size() }, count);
        });
        d_samples += taken;
        this->consume_each(taken);
        return taken;
    }

    std::atomic<uint64_t> d_samples{ 0 };
};

//! A frame has room for only so many letters.
inline std::string
short_text(const std::string& argument, std::string text, int most = 128)
{
    within(("the length of " + argument).c_str(),
           static_cast<int64_t>(text.size()),
           0,
           most);
    return text;
}

inline std::string window_title(const std::string& name, const char* otherwise)
{
    return "gr-cuda: " + (name.empty() ? otherwise : short_text("name", name, 512));
}

inline plot::quantity quantity_of(const std::string& label, const std::string& unit)
{
    return { short_text("label", label), short_text("unit", unit) };
}

} // namespace gr::cuda
