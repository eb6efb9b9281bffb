// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/image_scene.h"
#include "plot/scene_display.h"
#include "plot/time_scene.h"
#include "plot/vector_scene.h"
#include "runtime/device_table.h"

#include <gtest/gtest.h>

#include <numeric>

namespace gr::cuda::testing {
namespace {

using text_lines = std::vector<std::string>;
using vulkan::input_event;

//! A scene of 800 x 400 pixels, whose panel's middle is at about (420, 195).
template <class Scene>
class shown_chart
{
public:
    template <class... Arguments>
    explicit shown_chart(const Arguments&... arguments)
        : d_made(std::make_unique<Scene>(arguments..., d_stream.get())),
          d_scene(*d_made),
          d_display(std::move(d_made), d_stream.get(), { "", 800, 400, true })
    {
        d_display.frame();
    }

    Scene* operator->() { return &d_scene; }

    text_lines read_at(int x, int y)
    {
        d_scene.handle({ input_event::move, 0, 0, x, y });
        d_display.frame();
        return d_scene.read_out();
    }

private:
    stream d_stream;
    std::unique_ptr<Scene> d_made;
    Scene& d_scene;
    plot::scene_display d_display;
};

device_array<float> counting_up(size_t count)
{
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 0.0F);
    return device_table(values);
}

TEST(charts, the_cursor_reads_a_vector_in_the_users_units)
{
    const auto values = counting_up(10);
    const void* input = values.data();
    shown_chart<plot::vector_scene> chart("", text_lines{ "left" }, 5U);
    chart->elements().set(100e6, -250e3);
    chart->elements().measured.unit = "Hz";
    chart->values().unit = "dB";
    chart->levels().set(0, 200);
    chart->tracker().set_fading(0.5F);
    chart->tracker().add({ &input, 1 }, 2);
    EXPECT_EQ(chart.read_at(420, 195),
              (text_lines{ "99.50 MHz", "left   5.3 dB   max 7.0 dB" }));
    EXPECT_EQ(chart.read_at(10, 195), text_lines{});
}

TEST(charts, zoom_and_drag_keep_an_images_cell_under_the_pointer)
{
    const auto values = counting_up(21 * 31);
    const void* input = values.data();
    shown_chart<plot::image_scene> chart("", 21U, 31U);
    chart->rows().set(0, 0.5);
    chart->rows().measured.unit = "km";
    chart->levels().set(0, 2000);
    chart->add({ &input, 1 }, 1);
    const text_lines cell{ "5   7.50 km   470" };
    EXPECT_EQ(chart.read_at(190, 123), cell);
    EXPECT_NE(chart.read_at(220, 143), cell);
    chart->handle({ input_event::scroll, 0, 8, 190, 123 });
    EXPECT_EQ(chart.read_at(220, 143), cell);
    chart->handle({ input_event::press, 0, 0, 190, 123 });
    EXPECT_EQ(chart.read_at(500, 250), cell);
    chart->handle({ input_event::release, 0, 0, 500, 250 });
    chart->handle({ input_event::key, U'0' });
    EXPECT_EQ(chart.read_at(190, 123), cell);
}

TEST(charts, a_deep_zoom_reads_one_sample_of_a_long_sweep)
{
    constexpr int size = 100'000;
    const auto values = counting_up(size);
    shown_chart<plot::time_scene> chart(plot::time_options{ "", { "" }, size, 1e6 });
    chart->levels().set(0, 2000);
    chart->show_min_hold(false);
    chart->show_max_hold(false);
    chart->add({ { values.data() }, 1, size }, {});
    chart->handle({ input_event::scroll, 0, 99, 77, 195 }); // at the panel's left edge
    EXPECT_EQ(chart.read_at(77, 195), (text_lines{ "72.0 µs", "72" }));
    EXPECT_EQ(chart.read_at(420, 195), (text_lines{ "74.0 µs", "74" }));
}

} // namespace
} // namespace gr::cuda::testing
