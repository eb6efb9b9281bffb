// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/ring_plan.h"

#include <gnuradio/cuda/block.h>

#include <pybind11/pybind11.h>

#include <optional>

namespace gr::cuda::bindings {

namespace py = pybind11;

/*!
 * The C++ half of a Python GPU block; see _python_block.py.
 *
 * The Python half owns this, and each shared_ptr to this owns the Python half. So a
 * flowgraph keeps both alive, and no cycle outlasts it.
 */
class gateway final : public cuda::block, public has_costly_calls
{
public:
    //! A block with no rate is a general one.
    struct rate {
        int interpolation;
        int decimation;
    };

    gateway(py::handle python_half,
            const std::string& name,
            const io_signature::sptr& inputs,
            const io_signature::sptr& outputs,
            std::optional<rate> fixed,
            bool forecasts);

    //! These need the GIL.
    std::shared_ptr<gateway> share();
    void pass_messages(const pmt::pmt_t& port);

    //! Before the first start. The Python half keeps \p stream alive.
    void use_stream(cudaStream_t stream) { d_stream = stream; }

    //! Takes effect when the call returns, and so behind all its kernels.
    void produce_later(unsigned port, int items);
    uint64_t items_produced(unsigned port);

    using gr::block::add_item_tag;
    using gr::block::get_tags_in_range;
    logger_ptr logger() const { return d_logger; }

    void forecast(int noutput_items, gr_vector_int& ninput_items_required) override;
    int fixed_rate_ninput_to_noutput(int ninput) override;
    int fixed_rate_noutput_to_ninput(int noutput) override;

private:
    void on_start() override;
    void on_stop() override;
    int device_work(int noutput_items,
                    gr_vector_int& ninput_items,
                    gr_vector_const_void_star& input_items,
                    gr_vector_void_star& output_items) override;

    //! For a call that the block base does not guard.
    void end_graph_if_it_throws(const std::function<void()>& step);

    const py::handle d_python_half;
    const std::optional<rate> d_rate;
    const bool d_forecasts;
    std::vector<int64_t> d_unpublished; //!< by port, and empty between calls
    bool d_running = false;
};

//! Waits for the calls into Python that are under way, and ends the blocks that try more.
void close_python();

} // namespace gr::cuda::bindings
