// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/growing_array.h"
#include "runtime/event.h"

#include <type_traits>

namespace gr::cuda {

/*!
 * Brings to work() what only the device can know, such as how many items a call makes.
 * A call has two phases on its stream:
 *
 *     decide(answer.on_device(stream), stream);
 *     answer.post(stream);
 *     write_output(stream);
 *     return answer.wait()->produced;
 *
 * The GPU then writes the output while the host wakes and queues the next call. Nothing
 * is pending between calls, so a slow stream is not held back, nor the end of one lost.
 * All calls must be on one stream.
 */
template <class T>
class device_answer
{
    static_assert(std::is_trivially_copyable_v<T>);

public:
    /*!
     * Room for \p count values, which the kernels of both phases may use. Ask once in a
     * call, before queuing any. To grow, it waits for earlier calls and loses its values.
     */
    T* on_device(cudaStream_t stream, size_t count = 1)
    {
        d_on_host.at_least(count, stream);
        return d_on_device.at_least(count, stream);
    }

    //! Sends the first \p count values, as the work queued so far leaves them.
    void post(cudaStream_t stream, size_t count = 1)
    {
        active_backend().copy(d_on_host.data(),
                              d_on_device.data(),
                              count * sizeof(T),
                              cudaMemcpyDeviceToHost,
                              stream);
        d_arrived.record(stream);
    }

    //! What was posted, valid until the next call. Throws if the device has failed.
    const T* wait()
    {
        d_arrived.wait();
        return d_on_host.data();
    }

private:
    dsp::growing_array<T> d_on_device{ 1 };
    dsp::growing_array<T, memory_space::pinned_host> d_on_host{ 1 };
    event d_arrived;
};

} // namespace gr::cuda
