// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/scene_display.h"
#include "runtime/fork.h"

namespace gr::cuda {

//! Owns a sink's display. Neither a dead device nor a fork() makes dropping it hang.
class display_handle
{
public:
    explicit display_handle(std::unique_ptr<plot::scene_display> display)
        : d_display(display.release())
    {
    }

    //! Throws in a forked child, where the display's mutexes may be held for ever.
    plot::scene_display* operator->() const
    {
        refuse_forked_child();
        return d_display.get();
    }

private:
    struct retire {
        void operator()(plot::scene_display* display) const
        {
            if (!is_forked_child()) {
                display->view().retire([display] { delete display; });
            }
        }
    };
    std::unique_ptr<plot::scene_display, retire> d_display;
};

} // namespace gr::cuda
