// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/check.h"

#include <dlfcn.h>

namespace gr::cuda {

//! A library that may be absent. It is never closed, as its threads and handlers live on.
class shared_library
{
public:
    //! Becomes the pointer that it is assigned to.
    struct any_function {
        void* address;

        template <class Function>
        operator Function*() const // NOLINT(google-explicit-constructor)
        {
            return reinterpret_cast<Function*>(address);
        }
    };

    //! Messages call it \p title.
    shared_library(const std::string& file, const char* title)
        : d_handle(dlopen(file.c_str(), RTLD_NOW)), d_title(title)
    {
        if (d_handle == nullptr) {
            throw error(std::string(title) + " does not load: " + dlerror());
        }
    }

    any_function function(const char* name) const
    {
        void* address = dlsym(d_handle, name);
        if (address == nullptr) {
            throw error(std::string(d_title) + " lacks " + name + ". Update it.");
        }
        return { address };
    }

private:
    void* d_handle;
    const char* d_title;
};

} // namespace gr::cuda
