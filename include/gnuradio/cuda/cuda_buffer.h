// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/buffer_single_mapped.h>
#include <gnuradio/buffer_type.h>
#include <gnuradio/cuda/cuda_error.h>

#include <memory>

namespace gr {

namespace cuda {
class buffer_state;
}

/*!
 * \brief The circular buffer of every edge that touches a GPU block.
 *
 * A port whose io_signature carries cuda_buffer::type gets device pointers; every other
 * port on the same edge gets host pointers. Copies and their ordering are automatic.
 * Apart from `type`, the members are for GNU Radio's scheduler.
 */
class CUDA_API cuda_buffer final : public buffer_single_mapped
{
public:
    static buffer_type type;

    static buffer_sptr make_buffer(int nitems,
                                   size_t sizeof_item,
                                   uint64_t downstream_lcm_nitems,
                                   uint32_t downstream_max_out_mult,
                                   block_sptr link,
                                   block_sptr buf_owner);
    ~cuda_buffer() override;

    //! Overrides a pure virtual of the GNU Radio releases after 3.10.12.
    // NOLINTNEXTLINE(*-use-override, *-to-static)
    buffer_type get_buffer_type() const { return type; }

    int space_available() override;
    void* write_pointer() override;
    const void* _read_pointer(unsigned read_index) override;
    void post_work(int nitems) override;

    // A circular buffer never has to move data to unblock a neighbour.
    bool input_blkd_cb_ready(int, unsigned) override { return false; }
    bool input_blocked_callback(int, int, unsigned) override { return false; }
    bool output_blkd_cb_ready(int) override { return false; }
    bool output_blocked_callback(int, bool) override { return false; }
    void on_lock(gr::thread::scoped_lock&) override {}
    void on_unlock() override {}

protected:
    unsigned index_add(unsigned a, unsigned b) override;
    unsigned index_sub(unsigned a, unsigned b) override;
    bool do_allocate_buffer(size_t, size_t) override { return false; }

private:
    friend class cuda::buffer_state;

    cuda_buffer(int nitems,
                size_t sizeof_item,
                uint64_t downstream_lcm_nitems,
                uint32_t downstream_max_out_mult,
                const block_sptr& link,
                const block_sptr& buf_owner);

    std::unique_ptr<cuda::buffer_state> d_state;
};

} // namespace gr
