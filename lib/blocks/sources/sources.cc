// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/null_source.h>
#include <gnuradio/cuda/vector_source.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/values.h"
#include "blocks/common/whole_calls.h"
#include "buffer/ports.h"
#include "dsp/streams/rearrange.h"
#include "runtime/device_table.h"

#include <atomic>

namespace gr::cuda {
namespace {

class null_source_impl final : public fixed_rate_block<null_source>
{
public:
    explicit null_source_impl(int size)
        : fixed_rate_block("cuda_null_source", no_ports(), ports(1, any_number, size))
    {
    }

    // A ring starts as zeros, and no other block writes to this one's.
    int process(const work_call& call) override { return call.room; }
};

template <class T>
class vector_source_impl final : public fixed_rate_block<vector_source<T>>
{
public:
    vector_source_impl(const std::vector<T>& data,
                       bool repeat,
                       unsigned vlen,
                       const std::vector<tag_t>& tags)
        : fixed_rate_block<vector_source<T>>(
              typed_name<T>("cuda_vector_source_"),
              no_ports(),
              one_port(item_size("vlen", vlen, sizeof(T)))),
          d_vlen(vlen),
          d_repeat(repeat),
          d_clip(clip_of(data, tags))
    {
    }

    void rewind() override { d_clip.set(&clip::next, 0U); }
    void set_repeat(bool repeat) override { d_repeat = repeat; }

    void set_data(const std::vector<T>& data, const std::vector<tag_t>& tags) override
    {
        clip next = clip_of(data, tags);
        d_clip.with([&](clip& playing) {
            this->synchronize_stream();
            std::swap(playing, next);
        });
    }

    int process(const work_call& call) override
    {
        return d_clip.with([&](clip& playing) -> int {
            const bool repeats = d_repeat && playing.items > 0;
            const size_t size = d_vlen * sizeof(T);
            const int left =
                repeats ? INT_MAX : static_cast<int>(playing.items - playing.next);
            if (left == 0) {
                return gr::block::WORK_DONE;
            }
            const int count = std::min(whole_call(*this, call.room, size), left);
            dsp::item_map cycle;
            cycle.first = playing.next;
            cycle.columns = dsp::divider(playing.items);
            cycle.column_step = 1;
            dsp::gather(
                cycle, playing.data.data(), call.outputs[0], count, size, call.stream);
            add_tags(playing, count);
            playing.next += count;
            playing.next = repeats ? playing.next % playing.items : playing.next;
            return count;
        });
    }

private:
    struct clip {
        device_array<T> data;
        unsigned items;
        std::vector<tag_t> tags;
        unsigned next = 0;
    };

    clip clip_of(const std::vector<T>& data, const std::vector<tag_t>& tags) const
    {
        require(data.size() % d_vlen == 0, "data must be a whole number of vlen long");
        const unsigned items = within("the items in data", data.size() / d_vlen, 0);
        return { device_table(data), items, tags };
    }

    void add_tags(const clip& playing, int count)
    {
        for (tag_t tag : playing.tags) {
            if (tag.offset >= playing.items) {
                continue;
            }
            for (int64_t item =
                     (tag.offset + playing.items - playing.next) % playing.items;
                 item < count;
                 item += playing.items) {
                tag.offset = this->nitems_written(0) + item;
                this->add_item_tag(0, tag);
            }
        }
    }

    const size_t d_vlen;
    std::atomic<bool> d_repeat;
    guarded<clip> d_clip;
};

} // namespace

null_source::sptr null_source::make(size_t sizeof_stream_item)
{
    return gnuradio::make_block_sptr<null_source_impl>(
        item_size("sizeof_stream_item", sizeof_stream_item));
}

template <class T>
typename vector_source<T>::sptr vector_source<T>::make(const std::vector<T>& data,
                                                       bool repeat,
                                                       unsigned vlen,
                                                       const std::vector<tag_t>& tags)
{
    return gnuradio::make_block_sptr<vector_source_impl<T>>(data, repeat, vlen, tags);
}

template class vector_source<uint8_t>;
template class vector_source<int16_t>;
template class vector_source<int32_t>;
template class vector_source<float>;
template class vector_source<gr_complex>;

} // namespace gr::cuda
