// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/check.h"

#include <unistd.h>
#include <utility>

namespace gr::cuda {

//! Owns a file descriptor.
class unique_fd
{
public:
    explicit unique_fd(int fd) : d_fd(fd) {}
    unique_fd(unique_fd&& other) noexcept : d_fd(other.release()) {}
    unique_fd& operator=(unique_fd&&) = delete;
    ~unique_fd()
    {
        if (d_fd >= 0) {
            check_system_release(close(d_fd), "close");
        }
    }

    int get() const { return d_fd; }

    //! For a call that has taken the descriptor over.
    int release() { return std::exchange(d_fd, -1); }

private:
    int d_fd;
};

} // namespace gr::cuda
