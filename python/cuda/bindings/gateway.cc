// SPDX-License-Identifier: GPL-3.0-or-later
#include "gateway.h"

#include "buffer/block_thread.h"
#include "runtime/arguments.h"
#include "runtime/check.h"
#include "runtime/scope_exit.h"

#include <gnuradio/block_detail.h>

#include <pybind11/stl.h>

#include <condition_variable>

namespace gr::cuda::bindings {
namespace {

// A thread that asks for the GIL of a dying interpreter is killed, or hangs.
class python_door
{
public:
    static python_door& instance()
    {
        static auto* const door = new python_door;
        return *door;
    }

    bool enter()
    {
        const std::lock_guard lock(d_mutex);
        d_inside += d_closed ? 0 : 1;
        return !d_closed;
    }

    void leave()
    {
        const std::lock_guard lock(d_mutex);
        --d_inside;
        d_left.notify_all();
    }

    void close()
    {
        std::unique_lock lock(d_mutex);
        d_closed = true;
        d_left.wait_for(lock, std::chrono::seconds(5), [this] { return d_inside == 0; });
    }

private:
    std::mutex d_mutex;
    std::condition_variable d_left;
    int d_inside = 0;
    bool d_closed = false;
};

std::string traceback_of(const py::error_already_set& raised)
{
    const py::object trace = raised.trace() ? raised.trace() : py::none();
    const auto lines =
        py::module_::import("traceback")
            .attr("format_exception")(raised.type(), raised.value(), trace);
    const py::object text = py::str("").attr("join")(lines).attr("rstrip")();
    return text.attr("encode")("utf-8", "backslashreplace").cast<std::string>();
}

//! Runs \p step with the GIL, unless the interpreter is ending. Says whether it did.
template <class Step>
bool in_python(const Step& step)
{
    if (!python_door::instance().enter()) {
        return false;
    }
    const scope_exit left([] { python_door::instance().leave(); });
    py::gil_scoped_acquire gil;
    try {
        step(gil);
    } catch (const py::error_already_set& raised) {
        throw error(traceback_of(raised));
    }
    return true;
}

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

void close_python() { python_door::instance().close(); }

gateway::gateway(py::handle python_half,
                 const std::string& name,
                 const io_signature::sptr& inputs,
                 const io_signature::sptr& outputs,
                 std::optional<rate> fixed,
                 bool forecasts)
    : device_block(name, inputs, outputs),
      d_python_half(python_half),
      d_rate(fixed),
      d_forecasts(forecasts)
{
    if (d_rate) {
        set_relative_rate(within("interp", d_rate->interpolation, 1),
                          within("decim", d_rate->decimation, 1));
        set_fixed_rate(!forecasts);
        if (d_rate->interpolation > 1) {
            set_output_multiple(d_rate->interpolation);
        }
    }
}

std::shared_ptr<gateway> gateway::share()
{
    if (const auto shared = weak_from_this().lock()) {
        return std::static_pointer_cast<gateway>(shared);
    }
    return { this, [half = d_python_half.inc_ref()](gateway* /*self*/) {
                in_python([&](auto& /*gil*/) { half.dec_ref(); });
            } };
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
        d_python_half.attr("_gateway_start")();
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
    const auto [interpolation, decimation] = d_rate.value_or(rate{ 1, 1 });
    return static_cast<int>(
        std::min<int64_t>(fresh / decimation * interpolation, INT_MAX));
}

int gateway::fixed_rate_noutput_to_ninput(int noutput)
{
    const auto [interpolation, decimation] = d_rate.value_or(rate{ 1, 1 });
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
    gr_vector_int lengths = ninput_items;
    std::vector<uint64_t> ends;
    for (size_t port = 0; port < lengths.size(); ++port) {
        ends.push_back(nitems_read(port) + lengths[port]);
        if (d_rate) {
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

    if (d_rate && result > 0) {
        require(result % d_rate->interpolation == 0,
                "work() must return a multiple of interp");
        consume_each(result / d_rate->interpolation * d_rate->decimation);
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
