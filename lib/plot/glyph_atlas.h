// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>

struct FT_LibraryRec_;
struct FT_FaceRec_;

namespace gr::cuda::plot {

struct glyph {
    int offset; //!< of its coverage bytes, row after row, in the atlas
    int width;
    int height;
    int left; //!< from the pen
    int top;  //!< above the baseline
    int advance;
};

//! Glyphs of the embedded font, rendered on first use into memory that the caller owns.
class glyph_atlas
{
public:
    glyph_atlas(uint8_t* memory, size_t bytes);

    const glyph& get(char32_t character, int pixel_size);

    //! Call between frames: forgets all glyphs once they take half of the memory.
    void trim();

private:
    struct release {
        void operator()(FT_LibraryRec_* library) const;
    };

    std::unique_ptr<FT_LibraryRec_, release> d_library;
    FT_FaceRec_* d_face = nullptr; // owned by the library
    uint8_t* d_memory;
    size_t d_bytes;
    size_t d_used = 0;
    std::map<std::pair<char32_t, int>, glyph> d_glyphs;
};

} // namespace gr::cuda::plot
