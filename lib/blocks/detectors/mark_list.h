// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/device_answer.h"
#include "dsp/detectors/ranked_flags.h"

#include <climits>
#include <functional>
#include <vector>

namespace gr::cuda {

/*!
 * A device_answer that is a list of marks, however many there are. A Finder has
 * list(mark_page<Mark>, stream). The first page is sized by the call before, and only a
 * call with far more marks than that waits for further pages.
 */
template <class Mark>
class mark_list
{
public:
    //! Call it between the kernels that decide and those that write the output.
    template <class Finder>
    void post(const Finder& finder, cudaStream_t stream)
    {
        d_list = [&finder, stream](const auto& page) { finder.list(page, stream); };
        d_stream = stream;
        post_page(0, std::max<size_t>(least_page, 2 * d_marks.size()));
    }

    /*!
     * The call's marks in the order of their items, or at least the first \p enough. Call
     * it without the setters' lock, which a busy block would hardly ever let go of. So no
     * setter may change what the finder's list() reads.
     */
    const std::vector<Mark>& wait(unsigned enough = UINT_MAX)
    {
        d_marks.clear();
        while (true) {
            const Mark* cells = d_answer.wait();
            d_total = cells[0].item;
            const size_t listed = std::min(d_room, d_total - d_marks.size());
            d_marks.insert(d_marks.end(), cells + 1, cells + 1 + listed);
            const size_t wanted = std::min<size_t>(d_total, enough);
            if (d_marks.size() >= wanted) {
                return d_marks;
            }
            post_page(d_marks.size(), wanted - d_marks.size());
        }
    }

    //! Whether wait() gave them all.
    bool is_whole() const { return d_marks.size() == d_total; }

private:
    static constexpr size_t least_page = 64;
    static constexpr size_t most_page = 1 << 16;

    void post_page(size_t first, size_t room)
    {
        d_room = std::min(room, most_page);
        d_list({ d_answer.on_device(d_room + 1),
                 static_cast<unsigned>(first),
                 static_cast<unsigned>(d_room) });
        d_answer.post(d_stream, d_room + 1);
    }

    std::function<void(const dsp::mark_page<Mark>&)> d_list;
    cudaStream_t d_stream = nullptr;
    device_answer<Mark> d_answer;
    std::vector<Mark> d_marks;
    size_t d_room = 0; //!< on the page that was posted last
    size_t d_total = 0;
};

} // namespace gr::cuda
