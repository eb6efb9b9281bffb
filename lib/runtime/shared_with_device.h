// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/backend_api.h"
#include "runtime/log.h"

#include <memory>

namespace gr::cuda {

/*!
 * For what kernels read, such as a filter's taps. Its last owner waits for the device
 * before it frees it. So a setter may drop it at any time, though a call that uses it is
 * queued on another stream, or has been left to a later block to launch.
 */
template <class T>
std::shared_ptr<const T> shared_with_device(std::unique_ptr<T> object)
{
    return { object.release(), [](const T* unwanted) {
                try {
                    active_backend().bind_thread();
                    active_backend().synchronize();
                } catch (const std::exception& cause) { // then nothing runs any more
                    module_log().debug("{:s}", cause.what());
                }
                delete unwanted;
            } };
}

//! Likewise, made of \p arguments.
template <class T, class... Arguments>
std::shared_ptr<const T> make_shared_with_device(Arguments&&... arguments)
{
    return shared_with_device(std::make_unique<T>(std::forward<Arguments>(arguments)...));
}

} // namespace gr::cuda
