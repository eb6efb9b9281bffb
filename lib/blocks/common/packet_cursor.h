// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/block.h>

namespace gr::cuda {

//! A packet of a tagged stream. A stream without length tags is one endless packet.
struct packet {
    int64_t start = 0;    //!< the number of its first input in the run
    int64_t length = 0;   //!< in inputs
    int64_t consumed = 0; //!< of its inputs, by earlier calls
    int64_t made = 0;     //!< of its outputs, likewise
};

//! How a block's outputs follow from its inputs. Both count from the packet's start.
class packet_rule
{
public:
    virtual ~packet_rule() = default;

    //! What the first \p inputs give. If that is all, any padding or tail is included.
    virtual int64_t outputs_from(const packet& whole, int64_t inputs) const = 0;
    //! The first input that \p output, or any later one, reads.
    virtual int64_t input_at(const packet& whole, int64_t output) const = 0;
    //! The output to which the tags of \p input go.
    virtual int64_t place_of(const packet& whole, int64_t input) const = 0;
};

//! What one call does of one packet.
struct packet_part {
    packet whole;     //!< as it was before the call
    int first_input;  //!< the index in the call of the packet's first unconsumed input
    int inputs;       //!< from there on, that the call may read
    int consumed;     //!< of those
    int first_output; //!< its index in the call
    int outputs;      //!< perhaps none
};

/*!
 * Keeps the place of a block in a tagged stream, and moves its tags. A call takes any
 * number of packets, and may begin and end within one, so that none need fit in a ring.
 * As in a stock block, a short packet waits until all of it has come.
 */
class packet_cursor
{
public:
    //! With an empty \p length_key, the stream has no length tags.
    packet_cursor(gr::block& owner,
                  const packet_rule& rule,
                  const std::string& length_key);

    void begin_run();
    int least_input() const { return d_least_input; }

    /*!
     * Plans a call of whole output multiples, and returns its outputs. \p room is such a
     * number. Throws if a packet has no length.
     */
    int plan(int room, int available);
    const std::vector<packet_part>& parts() const { return d_parts; }

    //! Moves the planned call's tags, and consumes.
    void advance();

    /*!
     * For a block whose rule is to change, which it may if this returns true. Otherwise
     * the next call stops at the packet's end. An endless packet ends at the next
     * multiple of \p inputs.
     */
    bool seek_boundary(int64_t inputs);

private:
    struct outcome {
        int outputs = 0;
        int consumed = 0;
        packet next;
        bool lacks_input = false;
    };

    bool is_tagged() const { return !pmt::is_null(d_length_key); }
    outcome cut_into_parts(int room, int window);
    //! The length of the packet that begins at \p input. Its tags are from \p tag on.
    int64_t length_at(int input, std::vector<tag_t>::const_iterator& tag) const;
    void write_lengths();
    void move_tags();

    gr::block& d_owner;
    const packet_rule& d_rule;
    const pmt::pmt_t d_length_key;
    const int64_t d_longest_awaited;
    packet d_packet; //!< of length 0 between two packets
    bool d_stops_at_boundary = false;
    int d_least_input = 1;
    int d_untagged = 0; //!< the first input whose tags have not moved
    int d_available = 0;
    outcome d_planned;
    std::vector<packet_part> d_parts;
    std::vector<tag_t> d_tags;
};

} // namespace gr::cuda
