// SPDX-License-Identifier: GPL-3.0-or-later
#include "harness.h"

#include "runtime/scope_exit.h"
#include "runtime/unique_fd.h"

#include <gnuradio/cuda/null_sink.h>
#include <gnuradio/cuda/udp_source.h>
#include <gnuradio/network/udp_source.h>

#include <netinet/in.h>
#include <sys/socket.h>

#include <atomic>
#include <future>
#include <thread>

// All of this sends to 127.0.0.1 alone, and only while a figure is being measured.
namespace gr::cuda::bench {
namespace {

constexpr size_t packet_bytes = 8192;
constexpr int largest_buffer = 256 << 20;

void check_system(long result, const char* call)
{
    if (result < 0) {
        throw_errno(call);
    }
}

class loopback_socket
{
public:
    loopback_socket() { check_system(get(), "socket"); }

    int get() const { return d_socket.get(); }

    void send_to(int port) const
    {
        sockaddr_in place = at(port);
        check_system(connect(get(), reinterpret_cast<sockaddr*>(&place), sizeof(place)),
                     "connect");
    }

    //! Returns the port.
    int listen() const
    {
        sockaddr_in place = at(0);
        socklen_t size = sizeof(place);
        check_system(bind(get(), reinterpret_cast<sockaddr*>(&place), size), "bind");
        check_system(getsockname(get(), reinterpret_cast<sockaddr*>(&place), &size),
                     "getsockname");
        return ntohs(place.sin_port);
    }

    template <class Value>
    void set(int option, const Value& value) const
    {
        check_system(setsockopt(get(), SOL_SOCKET, option, &value, sizeof(value)),
                     "setsockopt");
    }

    //! Linux charges each twice its size, and frees up to a quarter of the buffer late.
    uint64_t packets_that_fit() const
    {
        int bytes = 0;
        socklen_t size = sizeof(bytes);
        check_system(getsockopt(get(), SOL_SOCKET, SO_RCVBUF, &bytes, &size),
                     "getsockopt");
        return bytes / (3 * packet_bytes);
    }

private:
    static sockaddr_in at(int port)
    {
        return {
            AF_INET, htons(static_cast<uint16_t>(port)), { htonl(INADDR_LOOPBACK) }, {}
        };
    }

    unique_fd d_socket{ socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0) };
};

/*!
 * Bytes a second, from senders that keep no more than \p window packets unreceived. So
 * the receiver sets the pace. It throws if any were lost nevertheless.
 */
double lossless_rate(int port,
                     uint64_t window,
                     const std::function<uint64_t()>& received,
                     double seconds)
{
    std::atomic<uint64_t> sent{ 0 };
    const auto start = clock::now();
    const auto keep_sending = [&] {
        const loopback_socket sender;
        sender.send_to(port);
        const std::vector<char> payload(packet_bytes, 1);
        while (seconds_since(start) < 1.5 * seconds) {
            if (uint64_t count = sent; count >= received() + window) {
                // Spinning on the count slows the receiver, so it is only for a small
                // window.
                std::this_thread::sleep_for(
                    std::chrono::microseconds(window < 100 ? 0 : 20));
            } else if (sent.compare_exchange_weak(count, count + 1)) {
                check_system(send(sender.get(), payload.data(), payload.size(), 0),
                             "send");
            }
        }
    };
    std::vector<std::future<void>> senders(
        std::clamp(std::thread::hardware_concurrency() / 4, 1U, 4U));
    for (auto& each : senders) {
        each = std::async(std::launch::async, keep_sending);
    }
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds / 4));
    const double packets =
        growth_of([&] { return static_cast<double>(received()); }, seconds);
    for (auto& each : senders) {
        each.get();
    }
    for (const auto end = clock::now(); received() < sent; std::this_thread::yield()) {
        if (seconds_since(end) > 10) {
            throw error("Loopback lost " + std::to_string(sent - received()) +
                        " packets.");
        }
    }
    return packets * packet_bytes;
}

double bare_receiver(const loopback_socket& receiver, double seconds)
{
    constexpr unsigned batch = 64;
    receiver.set(SO_RCVTIMEO, timeval{ 0, 20'000 });
    const int port = receiver.listen();
    std::atomic<uint64_t> received{ 0 };
    std::atomic<bool> is_over{ false };
    auto loop = std::async(std::launch::async, [&] {
        std::vector<char> bytes(batch * packet_bytes);
        std::array<iovec, batch> places{};
        std::array<mmsghdr, batch> messages{};
        for (unsigned index = 0; index < batch; ++index) {
            places[index] = { &bytes[index * packet_bytes], packet_bytes };
            messages[index].msg_hdr.msg_iov = &places[index];
            messages[index].msg_hdr.msg_iovlen = 1;
        }
        while (!is_over) {
            const int count =
                recvmmsg(receiver.get(), messages.data(), batch, MSG_WAITFORONE, nullptr);
            check_system(errno == EAGAIN || errno == EINTR ? 0 : count, "recvmmsg");
            received += std::max(count, 0);
        }
    });
    const scope_exit end_the_loop([&] { is_over = true; });
    return lossless_rate(
        port, receiver.packets_that_fit(), [&] { return received.load(); }, seconds);
}

double stock_receiver(double seconds)
{
    const int port = loopback_socket().listen();
    const auto source = network::udp_source::make(
        sizeof(gr_complex), 1, port, 0, packet_bytes, false, false, false);
    // Left alone it sleeps for 250 ms whenever its socket is empty, and loses what comes.
    source->set_blkd_input_timer_value(0);
    double rate = 0;
    while_running({ source, null_sink::make(sizeof(gr_complex)) }, 0, [&] {
        const auto received = [&] {
            return source->nitems_written(0) * sizeof(gr_complex) / packet_bytes;
        };
        rate =
            lossless_rate(port, loopback_socket().packets_that_fit(), received, seconds);
    });
    return rate;
}

//! Of all but the sender, for cs16 in packets of 1440 bytes.
double cores_at_a_radios_rate(double seconds)
{
    const auto source = udp_source::make("127.0.0.1", 0, "cs16");
    const loopback_socket sender;
    sender.send_to(source->port());
    const std::vector<char> payload(1440, 1);
    const std::chrono::duration<double> interval(static_cast<double>(payload.size()) / 4 /
                                                 2e6);
    const auto send_for = [&](double duration) {
        const auto start = clock::now();
        for (int count = 0; seconds_since(start) < duration; ++count) {
            std::this_thread::sleep_until(start + count * interval);
            check_system(send(sender.get(), payload.data(), payload.size(), 0), "send");
        }
    };
    const auto others_seconds = [] {
        return processor_seconds() - seconds_used(CLOCK_THREAD_CPUTIME_ID);
    };
    double cores = 0;
    while_running({ source, null_sink::make(sizeof(gr_complex)) }, 0, [&] {
        send_for(seconds / 4);
        const double before = others_seconds();
        send_for(seconds);
        cores = (others_seconds() - before) / seconds;
    });
    return cores;
}

} // namespace

rows network_rows(double seconds)
{
    const loopback_socket bare;
    bare.set(SO_RCVBUF, largest_buffer);
    const auto source = udp_source::make("127.0.0.1", 0);
    double ours = 0;
    while_running({ source, null_sink::make(sizeof(gr_complex)) }, 0, [&] {
        ours = lossless_rate(
            source->port(),
            bare.packets_that_fit(),
            [&] { return source->received_packets(); },
            seconds);
    });
    const std::string name = "Loopback UDP of 8 KB to the GPU, none lost";
    return {
        { name,
          ours / giga,
          "GB/s",
          bare_receiver(bare, seconds) / giga,
          "bare recvmmsg" },
        { name, ours / giga, "GB/s", stock_receiver(seconds) / giga, "stock source" },
        { "UDP at 2 MS/s", cores_at_a_radios_rate(seconds), "cores", {}, "" }
    };
}

} // namespace gr::cuda::bench
