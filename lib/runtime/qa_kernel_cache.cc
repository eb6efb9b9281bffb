// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/kernel_cache.h"
#include "runtime/kernel_order.h"
#include "testing/process.h"

#include <fstream>
#include <thread>

namespace gr::cuda::testing {
namespace {

namespace fs = std::filesystem;

class cached_kernels : public ::testing::Test
{
protected:
    ~cached_kernels() override { fs::remove_all(folder); }

    std::vector<fs::path> entries() const
    {
        return { fs::directory_iterator(folder), {} };
    }

    const fs::path folder =
        fs::path(::testing::TempDir()) / ("kernels" + std::to_string(getpid()));
    const kernel_cache cache{ folder, 10'000 };
    const std::string code = std::string(3000, 'x') + '\0' + "more";
};

TEST_F(cached_kernels, come_back_for_their_own_key_alone)
{
    cache.keep("release 1", code);
    EXPECT_EQ(cache.find("release 1"), code);
    EXPECT_EQ(cache.find("release 2"), std::nullopt);

    const fs::path first = entries().at(0);
    fs::rename(first, folder / "moved");
    cache.keep("release 2", "other");
    for (const fs::path& each : entries()) {
        if (each.extension() == first.extension()) {
            fs::rename(folder / "moved", each); // as if the two keys had one hash
        }
    }
    EXPECT_EQ(cache.find("release 2"), std::nullopt);
}

TEST_F(cached_kernels, are_not_used_if_damaged)
{
    for (const size_t place : { 0, 10, 500, 3010 }) {
        cache.keep("key", code);
        std::fstream(entries().at(0)).seekp(static_cast<std::streamoff>(place)).put('?');
        EXPECT_EQ(cache.find("key"), std::nullopt) << place;
        cache.keep("key", code);
        fs::resize_file(entries().at(0), place);
        EXPECT_EQ(cache.find("key"), std::nullopt) << place;
    }
}

TEST_F(cached_kernels, stay_within_the_limit_and_keep_what_was_used_last)
{
    for (const char* key : { "a", "b", "c" }) {
        cache.keep(key, code);
        for (const fs::path& each : entries()) {
            fs::last_write_time(each, fs::last_write_time(each) - std::chrono::hours(1));
        }
    }
    EXPECT_EQ(cache.find("a"), code);
    cache.keep("d", code);
    EXPECT_EQ(entries().size(), 3);
    EXPECT_EQ(cache.find("b"), std::nullopt);
    EXPECT_EQ(cache.find("a"), code);
}

TEST_F(cached_kernels, are_whole_while_others_write_them)
{
    cache.keep("key", code);
    std::thread other([&] {
        for (int round = 0; round < 200; ++round) {
            kernel_cache(folder, 10'000).keep("key", code);
        }
    });
    for (int round = 0; round < 200; ++round) {
        cache.keep("key", code);
        EXPECT_EQ(cache.find("key"), code);
    }
    other.join();
    EXPECT_EQ(entries().size(), 1);
}

TEST_F(cached_kernels, are_done_without_where_nothing_can_be_written)
{
    std::ofstream(folder).put('x');
    const kernel_cache blocked(folder / "below", 10'000);
    blocked.keep("key", code);
    EXPECT_EQ(blocked.find("key"), std::nullopt);
}

} // namespace
} // namespace gr::cuda::testing
