// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/time_scene.h"

namespace gr::cuda::plot {

time_scene::time_scene(const time_options& options, cudaStream_t stream)
    : trace_scene(options.name,
                  options.labels,
                  { 0, options.sweep_samples },
                  { -0.5, dsp::phosphor::columns_for(options.sweep_samples) - 0.5 },
                  false,
                  stream),
      d_sweep_samples(options.sweep_samples),
      d_sample_rate(options.sample_rate),
      d_scope(options.labels.size(), options.sweep_samples, stream)
{
    d_values.label = "Amplitude";
}

void time_scene::add(const dsp::trace_samples& samples, const std::vector<int>& marks)
{
    // Frames move the range, but a short stream may be over before the first.
    if (d_levels.is_automatic() && !d_has_shown_samples) {
        d_glanced = d_glanced.with(d_scope.glance_at(samples));
        d_levels.follow(d_glanced);
    }
    d_has_samples = true;
    d_scope.screen().set_range(d_levels.bottom(), d_levels.top());
    d_scope.add(samples, marks);
}

void time_scene::advance(float kept)
{
    d_has_shown_samples = d_has_samples;
    d_scope.screen().advance(kept);
    traces().take_snapshot();
}

cell_axis time_scene::points() const
{
    return {
        { "Time", "s" }, static_cast<unsigned>(d_sweep_samples), 0, 1 / d_sample_rate
    };
}

// Where the newest sweep has many samples to a pixel, it is a band that would hide the
// rest.
trace_style time_scene::style()
{
    const double opacity = std::clamp(0.3 / line_points_per_pixel(), 0.15, 0.9);
    dsp::phosphor_glow glow = d_scope.screen().glow();
    constexpr float most_magnified =
        32; // beyond which a few of its levels fill the panel
    if (glow.top - glow.bottom > most_magnified * (d_levels.top() - d_levels.bottom())) {
        glow.cells = nullptr;
    }
    return { d_levels.bottom(), d_levels.top(), static_cast<float>(opacity), glow };
}

void time_scene::annotate(axes& pen, overlay& page) const
{
    trace_scene::annotate(pen, page);
    const dsp::scope_trigger& trigger = d_scope.trigger();
    if (trigger.mode == dsp::scope_trigger::free_running) {
        return;
    }
    const rectangle& panel = d_view.panel();
    const colour ink = from_hex(trace_rgb(trigger.trace));
    const int mark = d_text / 2;
    const double across =
        (trigger.delay / d_sweep_samples - d_view.across().from) / d_view.across().size();
    if (across >= 0 && across <= 1) {
        const int x = panel.left + static_cast<int>(across * panel.width);
        page.add_box(x - 1, panel.top - 1 - mark, 3, mark, ink);
    }
    const double down =
        (d_levels.top() - trigger.level) / (d_levels.top() - d_levels.bottom());
    if (trigger.mode != dsp::scope_trigger::marks && down >= 0 && down <= 1) {
        const int y = panel.top + static_cast<int>(down * panel.height);
        page.add_box(panel.right() + 1, y - 1, mark, 3, ink);
    }
}

} // namespace gr::cuda::plot
