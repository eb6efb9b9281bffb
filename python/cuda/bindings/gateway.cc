// SPDX-License-Identifier: GPL-3.0-or-later
#include "gateway.h"
#include "interpreter.h"

#include "buffer/block_thread.h"
#include "runtime/arguments.h"
#include "runtime/scope_exit.h"

#include <gnuradio/block_detail.h>

#include <pybind11/stl.h>

namespace gr::cuda::bindings {
namespace {

template <class Pointers>
std::vector<uintptr_t> addresses(const Pointers& pointers)
{
    std::vector<uintptr_t> numbers(pointers.size());
    std::transform(pointers.begin(), pointers.end(), numbers.begin(), [](auto* each) {
        return reinterpret_cast<uintptr_t>(each);
    });
    return numbers;
}

} // namespace

gateway::gateway(py::handle python_half,
                 const std::string& name,
                 const io_signature::sptr& inputs,
                 const io_signature::sptr& outputs)
    : device_block(name, inputs, outputs), d_python_half(python_half)
{
}

void gateway::set_rate(int interpolation, int decimation)
{
    d_rate = { within("interp", interpolation, 1), within("decim", decimation, 1) };
    d_has_rate = true;
    set_relative_rate(interpolation, decimation);
    if (interpolation > 1) {
        set_output_multiple(interpolation);
    }
}

std::shared_ptr<gateway> gateway::share()
{
    if (const auto shared = weak_from_this().lock()) {
        return std::static_pointer_cast<gateway>(shared);
    }
    keep_alive(d_python_half);
    return { this, [](gateway* self) {
                self->d_links_expired = true;
                let_go(self->d_python_half);
            } };
}

// unlock() would take up the buffers that the block had when it was last in a flowgraph.
bool gateway::check_topology(int /*ninputs*/, int /*noutputs*/)
{
    if (d_links_expired.exchange(false)) {
        set_detail(nullptr);
    }
    return true;
}

void gateway::pass_messages(const pmt::pmt_t& port)
{
    set_msg_handler(port, [this, port](const pmt::pmt_t& message) {
        end_graph_if_it_throws([&] {
            if (d_running) {
                in_python([&](auto& /*gil*/) {
                    d_python_half.attr("_gateway_message")(port, message);
                });
            }
        });
    });
}

void gateway::end_graph_if_it_throws(const std::function<void()>& step)
{
    block_thread::claim(shared_from_base<gr::block>()).guard(step);
}

// The thread keeps its Python state for the run. CuPy's plans and current stream are in
// it.
void gateway::on_start()
{
    d_running = in_python([this](py::gil_scoped_acquire& gil) {
        d_forecasts = d_python_half.attr("_gateway_start")().cast<bool>();
        set_fixed_rate(d_has_rate && !d_forecasts);
        gil.inc_ref();
    });
}

void gateway::on_stop()
{
    if (std::exchange(d_running, false)) {
        in_python([this](py::gil_scoped_acquire& gil) {
            gil.dec_ref();
            d_python_half.attr("_gateway_stop")();
        });
    }
}

int gateway::fixed_rate_ninput_to_noutput(int ninput)
{
    const int64_t fresh = std::max<int64_t>(0, int64_t{ ninput } - history() + 1);
    const auto [interpolation, decimation] = d_rate.load();
    return static_cast<int>(
        std::min<int64_t>(fresh / decimation * interpolation, INT_MAX));
}

int gateway::fixed_rate_noutput_to_ninput(int noutput)
{
    const auto [interpolation, decimation] = d_rate.load();
    return static_cast<int>(std::min<int64_t>(
        int64_t{ noutput } * decimation / interpolation + history() - 1, INT_MAX));
}

void gateway::forecast(int noutput_items, gr_vector_int& ninput_items_required)
{
    auto& required = ninput_items_required;
    std::fill(
        required.begin(), required.end(), fixed_rate_noutput_to_ninput(noutput_items));
    if (d_forecasts && d_running) {
        end_graph_if_it_throws([&] {
            in_python([&](auto& /*gil*/) {
                required = d_python_half
                               .attr("_gateway_forecast")(noutput_items, required.size())
                               .cast<gr_vector_int>();
            });
        });
    }
}

void gateway::produce_later(unsigned port, int items)
{
    require(port < d_unpublished.size(),
            "produce() is for an output, during general_work()");
    d_unpublished[port] += within("how_many_items", items, 0);
}

uint64_t gateway::items_produced(unsigned port)
{
    return nitems_written(port) + (port < d_unpublished.size() ? d_unpublished[port] : 0);
}

int gateway::device_work(int noutput_items,
                         gr_vector_int& ninput_items,
                         gr_vector_const_void_star& input_items,
                         gr_vector_void_star& output_items)
{
    if (!active_backend().is_gpu()) {
        synchronize_stream(); // NumPy computes at once, so the waits must be over
    }
    const auto [interpolation, decimation] = d_rate.load();
    gr_vector_int lengths = ninput_items;
    std::vector<uint64_t> ends;
    for (size_t port = 0; port < lengths.size(); ++port) {
        ends.push_back(nitems_read(port) + lengths[port]);
        if (d_has_rate) {
            lengths[port] =
                std::min(lengths[port], fixed_rate_noutput_to_ninput(noutput_items));
        }
    }

    int result = WORK_DONE;
    std::vector<int64_t> produced(output_items.size());
    in_python([&](auto& /*gil*/) {
        d_unpublished = produced;
        const scope_exit taken([&] { produced = std::exchange(d_unpublished, {}); });
        result = d_python_half
                     .attr("_gateway_work")(addresses(input_items),
                                            lengths,
                                            addresses(output_items),
                                            noutput_items)
                     .cast<int>();
    });

    if (d_has_rate && result > 0) {
        require(result % interpolation == 0, "work() must return a multiple of interp");
        consume_each(static_cast<int>(result / interpolation * decimation));
    }
    for (size_t port = 0; port < ends.size(); ++port) {
        require(nitems_read(port) <= ends[port], "it consumed more than its input held");
    }
    for (size_t port = 0; port < produced.size(); ++port) {
        const int64_t in_all = produced[port] + std::max(result, 0);
        require(in_all <= noutput_items, "it produced more than its output holds");
        produce(static_cast<int>(port), static_cast<int>(produced[port]));
    }
    return result;
}

} // namespace gr::cuda::bindings
