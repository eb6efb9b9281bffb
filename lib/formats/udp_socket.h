// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/unique_fd.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace gr::cuda::formats {

struct datagram {
    std::string_view bytes;
    std::string_view sender; //!< its host's address, in binary
    uint32_t dropped;        //!< by the system, on this socket, before this one
};

//! Bound to one address of this machine.
class udp_socket
{
public:
    //! \param port 0 for any that is free
    udp_socket(const std::string& address, int port);

    int descriptor() const { return d_socket.get(); }
    int port() const { return d_port; }

    //! How long it can be left alone while the quickest link sends to it.
    std::chrono::microseconds safe_pause() const { return d_safe_pause; }

private:
    unique_fd d_socket;
    int d_port = 0;
    std::chrono::microseconds d_safe_pause{};
};

//! One thread's room for the datagrams of one system call.
class datagram_batch
{
public:
    //! Those that have come, or that come within \p wait. They last until the next call.
    const std::vector<datagram>& receive(const udp_socket& from,
                                         std::chrono::milliseconds wait);

private:
    static constexpr size_t batch = 64;
    //! For the largest datagram, and so that they do not all begin in one set of the
    //! cache.
    static constexpr size_t room = (1 << 16) + 320;

    struct envelope {
        sockaddr_in6 sender;
        iovec place;
        alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(uint32_t))> control;
    };

    int take_waiting(const udp_socket& from);

    std::vector<char> d_bytes = std::vector<char>(batch * room);
    std::vector<envelope> d_envelopes{ batch };
    std::vector<mmsghdr> d_messages{ batch };
    std::vector<datagram> d_received;
};

} // namespace gr::cuda::formats
