// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/udp_socket.h"

#include "runtime/arguments.h"

#include <netdb.h>
#include <poll.h>

#include <cstring>
#include <memory>

namespace gr::cuda::formats {
namespace {

const sockaddr_in& as_ipv4(const void* address)
{
    return *static_cast<const sockaddr_in*>(address);
}
const sockaddr_in6& as_ipv6(const void* address)
{
    return *static_cast<const sockaddr_in6*>(address);
}

template <class Value>
std::string_view bytes_of(const Value& value)
{
    return { reinterpret_cast<const char*>(&value), sizeof(value) };
}

void set_option(int socket, int level, int name, int value)
{
    if (setsockopt(socket, level, name, &value, sizeof(value)) != 0) {
        throw_errno("setsockopt");
    }
}

unique_fd bound_socket(const std::string& address, int port)
{
    within("port", port, 0, UINT16_MAX);
    require(
        !address.empty(),
        "address must be one of this machine's, such as 127.0.0.1, or 0.0.0.0 for all");
    addrinfo wanted{};
    wanted.ai_socktype = SOCK_DGRAM;
    wanted.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV;
    addrinfo* found = nullptr;
    const int status = getaddrinfo(address == "localhost" ? "127.0.0.1" : address.c_str(),
                                   std::to_string(port).c_str(),
                                   &wanted,
                                   &found);
    require(status == 0,
            "address must be an IPv4 or IPv6 address, not '" + address + "'");
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> place(found, freeaddrinfo);
    const bool is_ipv6 = place->ai_family == AF_INET6;
    require(is_ipv6 ? !IN6_IS_ADDR_MULTICAST(&as_ipv6(place->ai_addr).sin6_addr)
                    : !IN_MULTICAST(ntohl(as_ipv4(place->ai_addr).sin_addr.s_addr)),
            "address is a multicast group, which is not supported");

    const std::string doing = "Listening on " + address + " port " + std::to_string(port);
    unique_fd made(socket(place->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    if (made.get() < 0) {
        throw_errno(doing);
    }
    if (is_ipv6) {
        set_option(made.get(), IPPROTO_IPV6, IPV6_V6ONLY, 1);
    }
    set_option(made.get(), SOL_SOCKET, SO_RCVBUF, 256 << 20); // cut to net.core.rmem_max
    set_option(made.get(), SOL_SOCKET, SO_RXQ_OVFL, 1);
    if (bind(made.get(), place->ai_addr, place->ai_addrlen) != 0) {
        throw_errno(doing);
    }
    return made;
}

} // namespace

udp_socket::udp_socket(const std::string& address, int port)
    : d_socket(bound_socket(address, port))
{
    sockaddr_in6 bound{};
    socklen_t size = sizeof(bound);
    if (getsockname(descriptor(), reinterpret_cast<sockaddr*>(&bound), &size) != 0) {
        throw_errno("getsockname");
    }
    d_port =
        ntohs(bound.sin6_family == AF_INET6 ? bound.sin6_port : as_ipv4(&bound).sin_port);

    int buffer_bytes = 0;
    size = sizeof(buffer_bytes);
    if (getsockopt(descriptor(), SOL_SOCKET, SO_RCVBUF, &buffer_bytes, &size) != 0) {
        throw_errno("getsockopt");
    }
    constexpr int charged_bytes_a_microsecond = 10'000; // 40 Gb/s, at twice its size
    d_safe_pause = std::chrono::microseconds(buffer_bytes / charged_bytes_a_microsecond);
}

int datagram_batch::take_waiting(const udp_socket& from)
{
    for (size_t index = 0; index < batch; ++index) {
        envelope& each = d_envelopes[index];
        each.place = { &d_bytes[index * room], room };
        msghdr& message = d_messages[index].msg_hdr;
        message.msg_name = &each.sender;
        message.msg_namelen = sizeof(each.sender);
        message.msg_iov = &each.place;
        message.msg_iovlen = 1;
        message.msg_control = each.control.data();
        message.msg_controllen = each.control.size();
    }
    const int count =
        recvmmsg(from.descriptor(), d_messages.data(), batch, MSG_DONTWAIT, nullptr);
    if (count < 0 && errno != EAGAIN && errno != EINTR) {
        throw_errno("recvmmsg");
    }
    return std::max(count, 0);
}

const std::vector<datagram>& datagram_batch::receive(const udp_socket& from,
                                                     std::chrono::milliseconds wait)
{
    // After a full batch more are likely to be waiting, which saves asking.
    pollfd watched{ from.descriptor(), POLLIN, 0 };
    const int ready = d_received.size() == batch
                          ? 1
                          : poll(&watched, 1, static_cast<int>(wait.count()));
    if (ready < 0 && errno != EINTR) {
        throw_errno("poll");
    }
    d_received.resize(ready > 0 ? take_waiting(from) : 0);
    for (size_t index = 0; index < d_received.size(); ++index) {
        const sockaddr_in6& sender = d_envelopes[index].sender;
        d_received[index] = { { &d_bytes[index * room], d_messages[index].msg_len },
                              sender.sin6_family == AF_INET6
                                  ? bytes_of(sender.sin6_addr)
                                  : bytes_of(as_ipv4(&sender).sin_addr),
                              0 };
        if (const cmsghdr* drops = CMSG_FIRSTHDR(&d_messages[index].msg_hdr)) {
            std::memcpy(&d_received[index].dropped, CMSG_DATA(drops), sizeof(uint32_t));
        }
    }
    return d_received;
}

} // namespace gr::cuda::formats
