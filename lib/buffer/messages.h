// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/log.h"

#include <gnuradio/block.h>

namespace gr::cuda {

//! Adds a message input. A message that \p handle throws on is logged and dropped.
inline void on_message(gr::block& owner,
                       const char* port,
                       const std::function<void(const pmt::pmt_t&)>& handle)
{
    owner.message_port_register_in(pmt::mp(port));
    owner.set_msg_handler(pmt::mp(port),
                          [&owner, port, handle](const pmt::pmt_t& message) {
                              try {
                                  handle(message);
                              } catch (const std::exception& cause) {
                                  module_log().warn("{} ignores a message to '{}': {}",
                                                    owner.alias(),
                                                    port,
                                                    cause.what());
                              }
                          });
}

//! The value in a dict with \p key, in a pair, or the message itself.
inline pmt::pmt_t value_of(const pmt::pmt_t& message, const char* key)
{
    if (!pmt::is_pair(message)) {
        return message;
    }
    return pmt::is_pair(pmt::car(message))
               ? pmt::dict_ref(message, pmt::mp(key), pmt::PMT_NIL)
               : pmt::cdr(message);
}

} // namespace gr::cuda
