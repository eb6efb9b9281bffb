// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/viewport.h"

#include "runtime/arguments.h"

namespace gr::cuda::plot {

viewport::viewport(const std::string& title, int width, int height, bool headless)
    : d_size(within("width", width, 64, 8192), within("height", height, 64, 8192)),
      d_window(headless ? nullptr : vulkan::window::open(title, width, height)),
      d_gpu(d_window.get())
{
    if (d_window) {
        d_presenter.emplace(d_gpu);
    }
}

void viewport::show()
{
    if (d_window) {
        d_window->show();
    }
}

bool viewport::wants_frame(bool changed)
{
    if (!d_window) {
        return changed;
    }
    return d_window->visible() && (d_window->take_damage() || changed || d_frame_dropped);
}

const vulkan::canvas& viewport::next_canvas()
{
    if (d_window) {
        const VkExtent2D size = d_window->size();
        if (size.width > 0 && size.height > 0) {
            d_size = size;
        }
    }
    if (!d_canvas || d_canvas->size() != d_size) {
        d_canvas.emplace(d_gpu, d_size);
    }
    return *d_canvas;
}

void viewport::present()
{
    if (d_presenter) {
        d_frame_dropped = !d_presenter->present(*d_canvas);
    }
}

} // namespace gr::cuda::plot
