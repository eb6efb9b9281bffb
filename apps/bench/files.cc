// SPDX-License-Identifier: GPL-3.0-or-later
#include "harness.h"

#include "blocks/io/io_threads.h"
#include "runtime/allocation.h"
#include "runtime/unique_fd.h"

#include <gnuradio/blocks/file_sink.h>
#include <gnuradio/blocks/file_source.h>
#include <gnuradio/cuda/complex_to_interleaved_short.h>
#include <gnuradio/cuda/interleaved_short_to_complex.h>
#include <gnuradio/cuda/null_sink.h>
#include <gnuradio/cuda/recording_sink.h>
#include <gnuradio/cuda/recording_source.h>
#include <gnuradio/cuda/throttle.h>

#include <fcntl.h>

#include <filesystem>
#include <fstream>
#include <future>
#include <random>

namespace gr::cuda::bench {
namespace {

constexpr double cs16_bytes = 4;
constexpr const char* memory_folder = "/dev/shm";

//! A file with no name, so nothing is left however the benchmark ends.
class scratch_file
{
public:
    explicit scratch_file(const std::string& folder)
        : d_file(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600))
    {
        if (d_file.get() < 0) {
            throw_errno("Making a file in " + folder);
        }
    }

    int get() const { return d_file.get(); }
    std::string path() const { return "/proc/self/fd/" + std::to_string(get()); }

    void fill(size_t bytes) const
    {
        std::vector<int16_t> noise(io_slot_bytes / sizeof(int16_t));
        std::generate(noise.begin(), noise.end(), std::minstd_rand());
        for (size_t offset = 0; offset < bytes; offset += io_slot_bytes) {
            write_slot(noise.data(), offset);
        }
    }

    void write_slot(const void* slot, size_t offset) const
    {
        if (pwrite(get(), slot, io_slot_bytes, offset) != io_slot_bytes) {
            throw_errno("pwrite");
        }
    }

    void resize(size_t bytes) const
    {
        if (ftruncate(get(), bytes) != 0) {
            throw_errno("ftruncate");
        }
    }

    void leave_the_cache() const
    {
        if (fsync(get()) != 0 ||
            (errno = posix_fadvise(get(), 0, 0, POSIX_FADV_DONTNEED)) != 0) {
            throw_errno("Dropping a file from the cache");
        }
    }

private:
    unique_fd d_file;
};

//! Bytes a second, of threads that read \p from into pinned memory, and perhaps write it
//! on.
double bare_threads(const scratch_file& from,
                    size_t bytes,
                    size_t laps,
                    const scratch_file* to = nullptr)
{
    const size_t count = threads_for_a_file();
    const pinned_array<char> slots(count * io_slot_bytes);
    std::atomic<size_t> next{ 0 };
    const auto work = [&](char* slot) {
        for (size_t offset = 0;
             (offset = next.fetch_add(io_slot_bytes)) < laps * bytes;) {
            if (pread(from.get(), slot, io_slot_bytes, offset % bytes) != io_slot_bytes) {
                throw_errno("pread");
            }
            if (to != nullptr) {
                to->write_slot(slot, offset);
            }
        }
    };
    std::vector<std::future<void>> threads;
    const auto start = clock::now();
    while (threads.size() < count) {
        threads.push_back(std::async(
            std::launch::async, work, slots.data() + threads.size() * io_slot_bytes));
    }
    for (auto& each : threads) {
        each.get();
    }
    return static_cast<double>(laps * bytes) / seconds_since(start);
}

basic_block_sptr our_source(const scratch_file& file, bool repeats = false)
{
    return recording_source::make(file.path(), "cs16", {}, {}, 0, 0, repeats);
}

blocks_in_line stock_source(const scratch_file& file,
                            bool repeats,
                            const basic_block_sptr& then = nullptr)
{
    blocks_in_line line{ blocks::file_source::make(
                             cs16_bytes, file.path().c_str(), repeats),
                         interleaved_short_to_complex::make(true, false, 32768) };
    line.insert(line.end(), then ? 1 : 0, then);
    return line;
}

basic_block_sptr nowhere() { return null_sink::make(sizeof(gr_complex)); }

//! Of a whole run, with its start and its end.
double bytes_a_second(const blocks_in_line& line, size_t bytes)
{
    const auto start = clock::now();
    run_in_line(line);
    return static_cast<double>(bytes) / seconds_since(start);
}

void add_rows(
    rows& found, const std::string& name, double ours, double bare, double stock)
{
    found.push_back({ name, ours / giga, "GB/s", bare / giga, "bare threads" });
    found.push_back({ name, ours / giga, "GB/s", stock / giga, "stock file blocks" });
}

void add_rows_from_disk(rows& found, size_t bytes, double seconds)
{
    const scratch_file file(std::filesystem::temp_directory_path());
    file.fill(bytes);
    const double ours =
        cs16_bytes * finished_rate({ our_source(file, true) }, side::device, seconds);
    const double bare = bare_threads(file, bytes, 8);
    add_rows(found,
             "A cached cs16 file to the GPU",
             ours,
             bare,
             cs16_bytes * finished_rate(stock_source(file, true), side::device, seconds));

    // The first reading would also warm any cache that lies under the system's own.
    const auto uncached = [&](const std::function<double()>& measure) {
        file.leave_the_cache();
        return measure();
    };
    uncached([&] { return bare_threads(file, bytes, 1); });
    add_rows(found,
             "A file that is not cached",
             uncached([&] {
                 return bytes_a_second({ our_source(file), nowhere() }, bytes);
             }),
             uncached([&] { return bare_threads(file, bytes, 1); }),
             uncached([&] {
                 return bytes_a_second(stock_source(file, false, nowhere()), bytes);
             }));
}

void add_rows_in_memory(rows& found, size_t bytes)
{
    const scratch_file from(memory_folder);
    from.fill(bytes);
    const auto copied = [](const std::function<double(const scratch_file&)>& measure) {
        return measure(scratch_file(memory_folder));
    };
    add_rows(
        found,
        "File to GPU to file, in memory",
        copied([&](const scratch_file& to) {
            return bytes_a_second(
                { our_source(from), recording_sink::make(to.path(), "cs16") }, bytes);
        }),
        copied([&](const scratch_file& to) { return bare_threads(from, bytes, 1, &to); }),
        copied([&](const scratch_file& to) {
            auto line = stock_source(
                from, false, complex_to_interleaved_short::make(true, 32768));
            line.push_back(blocks::file_sink::make(cs16_bytes, to.path().c_str()));
            return bytes_a_second(line, bytes);
        }));
}

//! That the process holds as the last samples of a sparse file go by.
double megabytes_at_the_end_of(size_t bytes)
{
    const scratch_file file(memory_folder);
    file.resize(bytes);
    const auto source = recording_source::make(file.path(), "cs16");
    const auto graph = connect_in_line({ source, nowhere() });
    double most_pages = 0;
    graph->start();
    do {
        double size = 0;
        double pages = 0;
        std::ifstream("/proc/self/statm") >> size >> pages;
        most_pages = std::max(most_pages, pages);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        check_errors();
    } while (source->position() < source->length());
    graph->wait();
    return most_pages * getpagesize() / 1e6;
}

double cores_at_2_megasamples(blocks_in_line line, double seconds)
{
    line.insert(line.end(), { throttle::make(sizeof(gr_complex), 2e6), nowhere() });
    double cores = 0;
    while_running(line, seconds, [&] { cores = growth_of(processor_seconds, seconds); });
    return cores;
}

} // namespace

rows file_rows(double seconds)
{
    const auto scaled = [&](double bytes) {
        return (static_cast<size_t>(bytes * std::min(seconds * seconds, 1.0)) /
                    io_slot_bytes +
                1) *
               io_slot_bytes;
    };
    rows found;
    add_rows_from_disk(found, scaled(2e9), seconds);
    add_rows_in_memory(found, scaled(4e9));
    const double for_a_short_file = megabytes_at_the_end_of(scaled(4e9));
    found.push_back({ "The process's memory, on a file of 40 GB",
                      megabytes_at_the_end_of(scaled(40e9)),
                      "MB",
                      for_a_short_file,
                      "one of 4 GB" });
    const scratch_file file(memory_folder);
    file.fill(scaled(1e8));
    found.push_back({ "A file and a throttle at 2 MS/s",
                      cores_at_2_megasamples({ our_source(file, true) }, seconds),
                      "cores",
                      cores_at_2_megasamples(stock_source(file, true), seconds),
                      "stock file blocks" });
    return found;
}

} // namespace gr::cuda::bench
