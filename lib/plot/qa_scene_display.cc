// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/painted_scene.h"
#include "plot/scene_display.h"
#include "runtime/allocation.h"
#include "testing/kernels.h"

#include <gtest/gtest.h>

namespace gr::cuda::testing {
namespace {

constexpr int picture_side = 64;
constexpr int picture_pixels = picture_side * picture_side;

// Paints frame k with the value k, late.
class slow_scene final : public plot::painted_scene
{
public:
    explicit slow_scene(cudaStream_t stream) : d_stream(stream) {}

    void advance(float /*kept*/) override { ++d_number; }

    void paint(const plot::picture& target, plot::overlay& /*page*/) override
    {
        std::fill_n(d_pixels.data(), picture_pixels, d_number);
        queue_stall(1000, d_stream);
        active_backend().copy(target.pixels,
                              d_pixels.data(),
                              picture_pixels * sizeof(uint32_t),
                              cudaMemcpyHostToDevice,
                              d_stream);
    }

private:
    cudaStream_t d_stream;
    pinned_array<uint32_t> d_pixels{ picture_pixels };
    uint32_t d_number = 0;
};

TEST(scenes, vulkan_sees_each_picture_whole_after_a_slow_kernel)
{
    const stream data;
    plot::scene_display display(std::make_unique<slow_scene>(data.get()),
                                data.get(),
                                { "", picture_side, picture_side, true });
    for (int number = 1; number <= 1000; ++number) {
        const image frame = display.frame();
        for (size_t byte = 0; byte < frame.rgba.size(); byte += 4) {
            ASSERT_EQ(frame.rgba[byte] + 256 * frame.rgba[byte + 1], number);
        }
    }
}

} // namespace
} // namespace gr::cuda::testing
