// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <boost/core/demangle.hpp>

#include <string>
#include <typeinfo>

namespace gr::cuda {

//! As C++ spells it, so that NVRTC finds the same type. The text lasts for ever.
template <class T>
const char* type_name()
{
    static const auto* const name =
        new std::string(boost::core::demangle(typeid(T).name()));
    return name->c_str();
}

} // namespace gr::cuda
