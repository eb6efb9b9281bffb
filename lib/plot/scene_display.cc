// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/scene_display.h"

#include "plot/axes.h"
#include "plot/png.h"
#include "runtime/check.h"

#include <spdlog/fmt/fmt.h>

#include <filesystem>

namespace gr::cuda::plot {
namespace {

constexpr std::chrono::duration<float> fading_time(0.25F);

} // namespace

scene_display::scene_display(std::unique_ptr<scene> shown,
                             cudaStream_t data_stream,
                             const display_options& options)
    : d_data_stream(data_stream),
      d_viewport(options.title, options.width, options.height, options.headless),
      d_page(d_viewport.gpu()),
      d_scene(std::move(shown)),
      d_takes_keys(!d_scene->help().empty()),
      d_feed(vulkan::ring_feed::make(d_viewport.gpu()))
{
    d_scene->attach(d_viewport.gpu(), *d_feed);
}

scene_display::~scene_display()
{
    try {
        active_backend().bind_thread();
        d_link.finish(d_data_stream);
        d_hand_over.synchronize();
    } catch (const error&) { // a faulted stream is over too
    }
}

void scene_display::set_paused(bool paused)
{
    d_paused = paused;
    d_changed = true;
}

void scene_display::answer(const vulkan::input_event& input)
{
    if (input.kind == vulkan::input_event::key) {
        d_notice.clear();
    }
    if (input.character == U' ') {
        set_paused(!d_paused);
    } else if (input.character == U's') {
        save_picture();
    } else {
        with_scene([&](scene& shown) { shown.handle(input); });
    }
}

void scene_display::refresh()
{
    const std::lock_guard lock(d_drawing_mutex);
    for (const auto& input : d_viewport.take_input()) {
        if (d_takes_keys) {
            answer(input);
        }
    }
    if (ask_scene([](scene& shown) { return shown.has_aged(); })) {
        d_changed = true;
    }
    if (d_viewport.wants_frame(d_changed)) {
        draw(d_viewport.has_window());
        d_viewport.present();
    }
}

image scene_display::frame()
{
    const std::lock_guard lock(d_drawing_mutex);
    draw(false);
    if (d_viewport.has_window()) { // which has yet to see this frame
        d_changed = true;
    }
    return d_viewport.read();
}

void scene_display::draw(bool for_window)
{
    active_backend().bind_thread();
    const vulkan::canvas& target = d_viewport.next_canvas();
    const auto width = static_cast<int>(target.size().width);
    const auto height = static_cast<int>(target.size().height);
    d_hand_over.synchronize(); // Vulkan has let go of the last picture
    {
        const std::lock_guard lock(d_scene_mutex);
        d_changed = false;
        if (!d_paused) {
            const auto since = std::exchange(d_advanced, clock::now());
            d_scene->advance(std::exp((since - d_advanced) / fading_time));
        }
        d_scene->measure(width, height);
        d_link.record(d_data_stream);
    }
    d_link.wait();
    d_page.clear();

    std::unique_lock lock(d_scene_mutex);
    const frame_data data = d_scene->compose(target.size(), d_page);
    if (for_window && d_takes_keys) {
        write_foot(target.size());
    }
    if (!data.is_in_input_ring) {
        d_link.record(d_data_stream);
        lock.unlock();
        d_link.hold(d_hand_over.get());
    }
    d_feed->submit(data.span,
                   data.is_in_input_ring ? d_data_stream : d_hand_over.get(),
                   [&](const auto& commands, const auto& parts) {
                       d_scene->record(commands, target, d_page, parts);
                   });
    lock = {};
    d_feed->finish();
    ++d_frames;
}

void scene_display::write_foot(vk::Extent2D size)
{
    const auto height = static_cast<int>(size.height);
    const int text = text_size_for(static_cast<int>(size.width), height);
    const int y = height - text * 2 / 3;
    const int x = d_page.add_text(text, y, text, bright, d_paused ? "Paused   " : "");
    const std::string help = "Space pause · S save · " + d_scene->help();
    d_page.add_text(x, y, text * 7 / 8, dim, d_notice.empty() ? help : d_notice);
}

void scene_display::save_picture()
{
    draw(false);
    try {
        std::string name;
        for (int number = 1; name.empty() || std::filesystem::exists(name); ++number) {
            name = fmt::format("gr-cuda-{}.png", number);
        }
        write_png(d_viewport.read(), name);
        d_notice = "Saved " + std::filesystem::absolute(name).string();
    } catch (const std::runtime_error& cause) { // no reason to end the flowgraph
        d_notice = cause.what();
    }
    d_changed = true;
}

} // namespace gr::cuda::plot
