// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstddef>
#include <memory>

namespace gr::cuda {

/*!
 * size() bytes, at first zero, mapped twice in a row at data(): a span of up to size()
 * bytes that starts in the first mapping is linear.
 */
class ring
{
public:
    virtual ~ring() = default;
    ring(const ring&) = delete;
    ring& operator=(const ring&) = delete;

    char* data() const { return d_data; }
    size_t size() const { return d_size; }

protected:
    //! Rounds \p least_bytes up to \p granule. Refuses 0 and more than max_ring_bytes.
    ring(size_t least_bytes, size_t granule);

    char* d_data = nullptr;

private:
    size_t d_size;
};

//! A ring that the active backend's kernels can use.
std::unique_ptr<ring> make_device_ring(size_t least_bytes);

//! A host ring that the active backend can copy to and from asynchronously.
std::unique_ptr<ring> make_host_ring(size_t least_bytes);

//! Ring sizes at which the active backend runs at full speed, or less if memory is short.
struct ring_sizes {
    size_t device_bytes;
    size_t host_bytes;
    size_t large_device_bytes = 0; //!< beside a block whose calls are costly
};
ring_sizes preferred_ring_sizes();

} // namespace gr::cuda
