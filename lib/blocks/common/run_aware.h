// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/stream_starts.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>
#include <gnuradio/buffer_reader.h>
#include <gnuradio/io_signature.h>

#include <mutex>

namespace gr::cuda {

//! A block whose setters change what the scheduler plans with, such as its history.
template <class Interface>
class run_aware : public Interface
{
protected:
    run_aware(const std::string& name,
              const io_signature::sptr& inputs,
              const io_signature::sptr& outputs)
        : Interface(name, inputs, outputs)
    {
    }

    /*!
     * Calls \p act unless the block runs, so that the next start sizes the rings to suit.
     * While it runs, only its own thread may touch what the scheduler reads.
     */
    template <class Act>
    void if_idle(const Act& act)
    {
        const std::lock_guard lock(d_run_mutex);
        if (!d_running) {
            act();
        }
    }

    //! At each start() and unlock(). Only after the former does the input begin with
    //! zeros.
    virtual void begin_run(int /*leading_zeros*/) {}

    //! Before that, but not at unlock(): what the last stream left over belongs to no
    //! item of this one.
    virtual void begin_stream() {}

private:
    void on_start() final
    {
        const buffer_reader_sptr input = this->detail()->input(0);
        const int64_t size = input->buffer()->bufsize();
        const auto written =
            static_cast<int64_t>(input->buffer()->nitems_written() % size);
        const std::lock_guard lock(d_run_mutex);
        if (d_starts.begins_stream(*this)) {
            begin_stream();
        }
        begin_run(static_cast<int>((written - input->get_read_index() + size) % size));
        d_running = true;
    }

    void on_stop() final
    {
        const std::lock_guard lock(d_run_mutex);
        d_running = false;
    }

    std::mutex d_run_mutex;
    bool d_running = false;
    stream_starts d_starts;
};

} // namespace gr::cuda
