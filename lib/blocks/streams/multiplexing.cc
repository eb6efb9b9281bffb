// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/stream_demux.h>
#include <gnuradio/cuda/stream_mux.h>

#include "blocks/common/whole_calls.h"
#include "buffer/input_tags.h"
#include "buffer/ports.h"
#include "dsp/streams/patterns.h"

#include <gnuradio/block_detail.h>

namespace gr::cuda {
namespace {

//! The place of a merged stream in its rounds. Items count from the present on each port.
class rota
{
public:
    explicit rota(const std::vector<int>& lengths) : d_starts(1, 0)
    {
        for (const int length : lengths) {
            d_starts.push_back(d_starts.back() + within("lengths", length, 0));
        }
        require(round() > 0, "lengths must have one that is above 0");
    }

    size_t ports() const { return d_starts.size() - 1; }

    //! How many of the next \p merged items are those of \p port.
    int64_t share_of(size_t port, int64_t merged) const
    {
        return share_until(port, d_place + merged) - share_until(port, d_place);
    }

    //! Where that \p item of \p port is in the merged stream. Never, if it has no turn.
    int64_t place_of(size_t port, int64_t item) const
    {
        if (length(port) == 0) {
            return INT64_MAX;
        }
        item += share_until(port, d_place);
        // More than one call's worth of a long round is as good as never.
        const int64_t rounds = std::min(item / length(port), INT_MAX / round() + 2);
        return rounds * round() + d_starts[port] + item % length(port) - d_place;
    }

    size_t port_at(int64_t merged) const
    {
        const int64_t place = (d_place + merged) % round();
        return std::upper_bound(d_starts.begin(), d_starts.end(), place) -
               d_starts.begin() - 1;
    }

    //! One round from the present on, or less if \p merged items end sooner.
    template <class Void>
    void list_turns(std::vector<dsp::turn>& turns,
                    const std::vector<Void*>& pointers,
                    int64_t merged,
                    size_t item_size) const
    {
        turns.clear();
        const int64_t end = std::min(merged, round());
        for (int64_t start = 0; start < end;) {
            const size_t port = port_at(start);
            const int64_t items =
                std::min(end - start, d_starts[port + 1] - (d_place + start) % round());
            turns.push_back({ static_cast<const char*>(pointers[port]) +
                                  share_of(port, start) * item_size,
                              items * item_size,
                              length(port) * item_size });
            start += items;
        }
    }

    void advance(int64_t merged) { d_place = (d_place + merged) % round(); }

private:
    int64_t round() const { return d_starts.back(); }
    int64_t length(size_t port) const { return d_starts[port + 1] - d_starts[port]; }

    int64_t share_until(size_t port, int64_t place) const
    {
        return place / round() * length(port) +
               std::clamp<int64_t>(place % round() - d_starts[port], 0, length(port));
    }

    std::vector<int64_t> d_starts; //!< of each port's turn, and of the next round
    int64_t d_place = 0;
};

template <class Interface>
class rota_block : public Interface
{
    static constexpr bool merges = std::is_same_v<Interface, stream_mux>;

protected:
    rota_block(const std::string& name, int size, const rota& turns)
        : Interface(name, side(merges, size, turns), side(!merges, size, turns)),
          d_size(size),
          d_rota(turns)
    {
        this->set_tag_propagation_policy(gr::block::TPP_CUSTOM);
    }

    template <class Void>
    void queue(const std::vector<Void*>& ports, const void* merged, int count)
    {
        if (count > 0) {
            d_rota.list_turns(d_turns, ports, count, d_size);
            dsp::move_turns(merges ? dsp::turn_direction::merge
                                   : dsp::turn_direction::split,
                            d_turns,
                            merged,
                            count * d_size,
                            this->d_stream);
        }
    }

    //! Those of the next \p count items, with offsets that count from the first.
    std::vector<tag_t>& tags_of(unsigned input, int64_t count)
    {
        const uint64_t first = this->nitems_read(input);
        const bool moves = this->tag_propagation_policy() == gr::block::TPP_CUSTOM;
        get_input_tags(d_tags, *this, input, first, first + (moves ? count : 0));
        for (tag_t& tag : d_tags) {
            tag.offset -= first;
        }
        return d_tags;
    }

    const size_t d_size;
    rota d_rota;

private:
    static io_signature::sptr side(bool has_turns, int size, const rota& turns)
    {
        const int count = has_turns ? static_cast<int>(turns.ports()) : 1;
        return ports(count, count, size);
    }

    std::vector<dsp::turn> d_turns;
    std::vector<tag_t> d_tags;
};

class stream_mux_impl final : public rota_block<stream_mux>
{
public:
    stream_mux_impl(int size, const rota& turns)
        : rota_block("cuda_stream_mux", size, turns)
    {
    }

    void forecast(int /*noutput_items*/, gr_vector_int& needed) override
    {
        for (size_t port = 0; port < needed.size(); ++port) {
            needed[port] = static_cast<int>(d_rota.share_of(port, multiple_of(*this)));
        }
    }

private:
    int device_work(int room,
                    gr_vector_int& available,
                    gr_vector_const_void_star& inputs,
                    gr_vector_void_star& outputs) override
    {
        int64_t possible = std::max(room, multiple_of(*this));
        for (size_t port = 0; port < inputs.size(); ++port) {
            possible = std::min(possible, d_rota.place_of(port, available[port]));
        }
        const int count = whole_call(*this, possible, d_size);
        queue(inputs, outputs[0], count);
        for (unsigned port = 0; port < inputs.size(); ++port) {
            const int64_t taken = d_rota.share_of(port, count);
            for (tag_t& tag : tags_of(port, taken)) {
                tag.offset = nitems_written(0) +
                             d_rota.place_of(port, static_cast<int64_t>(tag.offset));
                add_item_tag(0, tag);
            }
            consume(static_cast<int>(port), static_cast<int>(taken));
        }
        d_rota.advance(count);
        return count;
    }
};

class stream_demux_impl final : public rota_block<stream_demux>
{
public:
    stream_demux_impl(int size, const rota& turns)
        : rota_block("cuda_stream_demux", size, turns)
    {
    }

    void forecast(int /*noutput_items*/, gr_vector_int& needed) override
    {
        needed[0] = 1;
    }

private:
    int device_work(int room,
                    gr_vector_int& available,
                    gr_vector_const_void_star& inputs,
                    gr_vector_void_star& outputs) override
    {
        room = std::max(room, multiple_of(*this));
        int64_t possible = available[0];
        for (size_t port = 0; port < outputs.size(); ++port) {
            possible = std::min(possible, d_rota.place_of(port, room));
        }
        const int count = dsp::limit_to_32_bit_indices(possible, d_size);
        queue(outputs, inputs[0], count);
        for (tag_t& tag : tags_of(0, count)) {
            const auto item = static_cast<int64_t>(tag.offset);
            const auto port = static_cast<unsigned>(d_rota.port_at(item));
            tag.offset = nitems_written(port) + d_rota.share_of(port, item);
            add_item_tag(port, tag);
        }
        consume(0, count);
        for (size_t port = 0; port < outputs.size(); ++port) {
            produce(static_cast<int>(port),
                    static_cast<int>(d_rota.share_of(port, count)));
        }
        d_rota.advance(count);
        return WORK_CALLED_PRODUCE;
    }
};

} // namespace

stream_mux::sptr stream_mux::make(size_t itemsize, const std::vector<int>& lengths)
{
    return gnuradio::make_block_sptr<stream_mux_impl>(item_size("itemsize", itemsize),
                                                      rota(lengths));
}

stream_demux::sptr stream_demux::make(size_t itemsize, const std::vector<int>& lengths)
{
    return gnuradio::make_block_sptr<stream_demux_impl>(item_size("itemsize", itemsize),
                                                        rota(lengths));
}

} // namespace gr::cuda
