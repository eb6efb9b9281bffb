// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/allocation.h"
#include "runtime/event.h"

#include <algorithm>
#include <type_traits>

namespace gr::cuda {

/*!
 * Brings to work() what only the device can know, such as how many items a call makes.
 * A call has two phases on its stream:
 *
 *     decide(answer.on_device(), stream);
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
    T* on_device(size_t count = 1)
    {
        if (count > d_room) {
            if (d_stream != nullptr) {
                d_arrived.finish(d_stream);
            }
            const size_t room = std::max(count, 2 * d_room);
            d_on_device = device_array<T>(room);
            d_on_host = pinned_array<T>(room);
            d_room = room;
        }
        return d_on_device.data();
    }

    //! Sends the first \p count values, as the work queued so far leaves them.
    void post(cudaStream_t stream, size_t count = 1)
    {
        d_stream = stream;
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
    size_t d_room = 1;
    device_array<T> d_on_device{ d_room };
    pinned_array<T> d_on_host{ d_room };
    event d_arrived;
    cudaStream_t d_stream = nullptr; //!< of the last post()
};

} // namespace gr::cuda
