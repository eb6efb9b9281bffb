// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/ring_plan.h"

#include <gnuradio/cuda/block.h>

#include <pybind11/pybind11.h>

#include <atomic>

namespace gr::cuda::bindings {

namespace py = pybind11;

/*!
 * The C++ half of a Python GPU block; see _python_block.py.
 *
 * The Python half owns this, and each shared_ptr to this owns the Python half. So a
 * flowgraph keeps both alive, and they go as soon as it and the script have let go.
 */
class gateway final : public cuda::block, public runs_python
{
public:
    gateway(py::handle python_half,
            const std::string& name,
            const io_signature::sptr& inputs,
            const io_signature::sptr& outputs);

    //! A block that is given no rate is a general one.
    void set_rate(int interpolation, int decimation);

    //! These need the GIL.
    std::shared_ptr<gateway> share();
    void pass_messages(const pmt::pmt_t& port);

    //! Before the first start. \p stream must never be destroyed.
    void use_stream(cudaStream_t stream) { d_stream = stream; }

    //! Takes effect when the call returns, and so behind all its kernels.
    void produce_later(unsigned port, int items);
    uint64_t items_produced(unsigned port);

    using gr::block::add_item_tag;
    using gr::block::get_tags_in_range;
    logger_ptr logger() const { return d_logger; }

    bool check_topology(int ninputs, int noutputs) override;
    void forecast(int noutput_items, gr_vector_int& ninput_items_required) override;
    int fixed_rate_ninput_to_noutput(int ninput) override;
    int fixed_rate_noutput_to_ninput(int noutput) override;

private:
    struct alignas(8) rate {
        unsigned interpolation = 1;
        unsigned decimation = 1;
    };

    void on_start() override;
    void on_stop() override;
    int device_work(int noutput_items,
                    gr_vector_int& ninput_items,
                    gr_vector_const_void_star& input_items,
                    gr_vector_void_star& output_items) override;

    //! For a call that the block base does not guard.
    void end_graph_if_it_throws(const std::function<void()>& step);

    const py::handle d_python_half;
    std::atomic<rate> d_rate{ rate{} };
    std::atomic<bool> d_has_rate{ false };
    std::atomic<bool> d_links_expired{ false }; //!< those from its buffers back to it
    bool d_forecasts = false;
    std::vector<int64_t> d_unpublished; //!< by port, and empty between calls
    bool d_running = false;
};

} // namespace gr::cuda::bindings
