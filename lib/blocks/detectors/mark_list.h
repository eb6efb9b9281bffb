// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/device_answer.h"
#include "dsp/detectors/ranked_flags.h"

#include <cstdint>
#include <functional>
#include <optional>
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
     * Waits for the call's marks. Call it without the setters' lock, which a busy block
     * would hardly ever let go of. So no setter may change what the finder's list()
     * reads.
     */
    void wait() { fetch(SIZE_MAX); }

    /*!
     * Likewise, unless there are so many that their tags could take gigabytes. Then it
     * fetches the first of them and returns how many items have those, which is at least
     * \p least_items. The call should end there.
     */
    std::optional<int> wait_for_enough(int least_items)
    {
        fetch(std::max(enough_marks, least_items));
        return d_marks.size() < d_total ? std::optional<int>(d_marks.back().item + 1)
                                        : std::nullopt;
    }

    //! In the order of their items.
    const std::vector<Mark>& marks() const { return d_marks; }

private:
    static constexpr int enough_marks = 1 << 14;
    static constexpr size_t least_page = 64;
    static constexpr size_t most_page = 1 << 14;

    void fetch(size_t enough)
    {
        d_marks.clear();
        while (true) {
            const Mark* cells = d_answer.wait();
            d_total = cells[0].item;
            const size_t listed = std::min(d_room, d_total - d_marks.size());
            d_marks.insert(d_marks.end(), cells + 1, cells + 1 + listed);
            const size_t wanted = std::min(d_total, enough);
            if (d_marks.size() >= wanted) {
                return;
            }
            post_page(d_marks.size(), wanted - d_marks.size());
        }
    }

    void post_page(size_t first, size_t room)
    {
        d_room = std::min(room, most_page);
        d_list({ d_answer.on_device(d_stream, d_room + 1),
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
