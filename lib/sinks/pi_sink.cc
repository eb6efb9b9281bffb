// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/pi_sink.h>

#include "buffer/buffer_state.h"
#include "plot/pi_scene.h"
#include "sinks/display_block.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>

namespace gr::cuda {
namespace {

using plot::pi_scene;

constexpr int points_drawn = 20'000;
constexpr double messages_per_second = 10;

// The sink leaves the newest points unconsumed, so that a frame can be drawn from the
// ring at any moment. Its history is only there to make the edge large enough for that.
class pi_sink_impl final : public display_block<pi_sink, pi_scene>
{
public:
    pi_sink_impl(uint64_t max_points,
                 bool headless,
                 std::string png_path,
                 int width,
                 int height,
                 double frame_rate)
        : display_block("cuda_pi_sink",
                        one_port(sizeof(gr_complex)),
                        { "gr-cuda: Monte Carlo π", width, height, headless },
                        frame_rate),
          d_max_points(max_points == 0 ? UINT64_MAX : max_points),
          d_png_path(std::move(png_path))
    {
        set_history(points_drawn + 1);
        message_port_register_out(d_port);
    }

    double estimate() override { return tally().pi(); }
    double standard_error() override { return tally().standard_error(); }
    uint64_t points() override
    {
        return ask_scene([](pi_scene& scene) { return scene.points(); });
    }
    uint64_t points_inside() override { return tally().inside; }

    void forecast(int /*noutput_items*/, gr_vector_int& ninput_items_required) override
    {
        // With no new point, work() is only called to end the run.
        ninput_items_required[0] = d_held + (should_end() || input_is_over() ? 0 : 1);
    }

private:
    void on_start() override
    {
        const auto input = detail()->input(0);
        // A first start preloads the history with zeros; unlock() does not.
        d_held = input->get_read_index() == 0 ? 0 : points_drawn;
        d_counted_this_run = 0;
        with_scene([](pi_scene& scene) { scene.begin_run(); });
        display_block::on_start();
        d_messages = ticker::start(messages_per_second, [this] {
            d_background.attempt([this] { send_estimate(); });
        });
    }

    void on_stop() override
    {
        d_messages.reset();
        display_block::on_stop();
        with_scene([](pi_scene& scene) { scene.end_run(); });
        if (!d_png_path.empty() && !d_background.failed()) {
            save_png(d_png_path);
        }
    }

    int device_work(int /*noutput_items*/,
                    gr_vector_int& ninput_items,
                    gr_vector_const_void_star& input_items,
                    gr_vector_void_star& /*output_items*/) override
    {
        const auto count = static_cast<int>(
            std::min<uint64_t>(ninput_items[0] - d_held, d_max_points - points()));
        if (count > 0) {
            const auto* fresh = static_cast<const float2*>(input_items[0]) + d_held;
            d_counted_this_run += count;
            const size_t drawn = std::min<uint64_t>(d_counted_this_run, points_drawn);
            const auto* oldest = reinterpret_cast<const char*>(fresh + count - drawn);
            const auto memory = buffer_state::of(*detail()->input(0)->buffer())
                                    ->rings()
                                    ->device_ring_of(oldest);
            const vulkan::ring_span newest{ memory,
                                            (oldest - memory->data()) % memory->size(),
                                            drawn * sizeof(float2) };
            with_scene([&](pi_scene& scene) { scene.add(fresh, count, newest); });
            d_has_enough = points() == d_max_points;
            const int surplus = std::max(0, d_held + count - points_drawn);
            d_held += count - surplus;
            consume_each(surplus);
        }
        if (count > 0 && !should_end()) {
            return count;
        }
        d_messages.reset();
        send_estimate(); // now, while the receivers still listen
        return WORK_DONE;
    }

    dsp::circle_tally tally()
    {
        refuse_forked_child(); // where the mutex may be held for ever
        active_backend().bind_thread();
        const std::lock_guard lock(d_tally_mutex);
        return ask_scene([](pi_scene& scene) { return &scene.request_tally(); })->await();
    }

    bool input_is_over()
    {
        const auto input = detail()->input(0);
        const gr::thread::scoped_lock lock(*input->mutex());
        return input->done() && input->buffer()->nitems_written() == d_counted_this_run;
    }

    void send_estimate()
    {
        const auto now = tally();
        if (now.points == 0) {
            return;
        }
        auto message = pmt::make_dict();
        message = pmt::dict_add(message, pmt::mp("pi"), pmt::from_double(now.pi()));
        message = pmt::dict_add(
            message, pmt::mp("standard_error"), pmt::from_double(now.standard_error()));
        message = pmt::dict_add(message, pmt::mp("points"), pmt::from_uint64(now.points));
        message_port_pub(d_port, message);
    }

    const uint64_t d_max_points;
    const std::string d_png_path;
    const pmt::pmt_t d_port = pmt::mp("estimate");
    std::mutex d_tally_mutex;
    int d_held = 0; // unconsumed items that have been dealt with
    uint64_t d_counted_this_run = 0;
    ticker::pointer d_messages;
};

} // namespace

pi_sink::sptr pi_sink::make(uint64_t max_points,
                            bool headless,
                            const std::string& png_path,
                            int width,
                            int height,
                            double frame_rate)
{
    if (!png_path.empty()) {
        plot::require_writable(png_path);
    }
    return gnuradio::make_block_sptr<pi_sink_impl>(
        max_points, headless, png_path, width, height, frame_rate);
}

} // namespace gr::cuda
