// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/api.h>
#include <gnuradio/cuda/cuda_block.h>
#include <gnuradio/io_signature.h>
#include <gnuradio/sync_decimator.h>
#include <gnuradio/sync_interpolator.h>

namespace gr::cuda {

/*!
 * \brief The GPU twin of the GNU Radio block base \p Stock.
 *
 * Every port is on the device, and work() only queues on d_stream. An exception from
 * work(), on_start() or on_stop() ends the flowgraph and is kept for check_errors().
 * d_stream does not wait for CUDA's default stream.
 */
template <class Stock>
class CUDA_API device_block : public Stock, public cuda_block
{
public:
    bool start() final;
    bool stop() final;
    int general_work(int noutput_items,
                     gr_vector_int& ninput_items,
                     gr_vector_const_void_star& input_items,
                     gr_vector_void_star& output_items) final;

protected:
    //! Takes the arguments of \p Stock's constructor, with ordinary signatures.
    template <class... Rate>
    device_block(const std::string& name,
                 const io_signature::sptr& inputs,
                 const io_signature::sptr& outputs,
                 Rate... rate)
        : Stock(name, on_device(inputs), on_device(outputs), rate...),
          cuda_block(independent_stream{})
    {
    }

    virtual void on_start() {}

    //! Called when d_stream is idle, unless on_start() failed.
    virtual void on_stop() {}

    //! What general_work() is to a stock block. Override it if \p Stock has no work().
    virtual int device_work(int noutput_items,
                            gr_vector_int& ninput_items,
                            gr_vector_const_void_star& input_items,
                            gr_vector_void_star& output_items);

private:
    static io_signature::sptr on_device(const io_signature::sptr& signature);

    bool d_started = false;
};

extern template class device_block<gr::block>;
extern template class device_block<gr::sync_block>;
extern template class device_block<gr::sync_decimator>;
extern template class device_block<gr::sync_interpolator>;

using block = device_block<gr::block>;
using sync_block = device_block<gr::sync_block>;
using sync_decimator = device_block<gr::sync_decimator>;
using sync_interpolator = device_block<gr::sync_interpolator>;

} // namespace gr::cuda
