// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/glyph_atlas.h"

#include "runtime/check.h"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <cstring>

// The build names the font's file, so that no font has to be found at run time.
asm(".pushsection .rodata\n"
    "gr_cuda_font: .incbin \"" GR_CUDA_FONT_FILE "\"\n"
    "gr_cuda_font_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const FT_Byte gr_cuda_font[], gr_cuda_font_end[];

namespace gr::cuda::plot {
namespace {

void check_freetype(FT_Error status, const char* call)
{
    if (status != 0) {
        throw error(std::string(call) + " failed with FreeType error " +
                    std::to_string(status));
    }
}

} // namespace

void glyph_atlas::release::operator()(FT_Library library) const
{
    check_system_release(FT_Done_FreeType(library), "FT_Done_FreeType");
}

glyph_atlas::glyph_atlas(uint8_t* memory, size_t bytes) : d_memory(memory), d_bytes(bytes)
{
    FT_Library library = nullptr;
    check_freetype(FT_Init_FreeType(&library), "FT_Init_FreeType");
    d_library.reset(library);
    check_freetype(
        FT_New_Memory_Face(
            library, gr_cuda_font, gr_cuda_font_end - gr_cuda_font, 0, &d_face),
        "FT_New_Memory_Face");
}

const glyph& glyph_atlas::get(char32_t character, int pixel_size)
{
    const std::pair key(character, pixel_size);
    if (const auto known = d_glyphs.find(key); known != d_glyphs.end()) {
        return known->second;
    }
    check_freetype(FT_Set_Pixel_Sizes(d_face, 0, pixel_size), "FT_Set_Pixel_Sizes");
    check_freetype(FT_Load_Char(d_face, character, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT),
                   "FT_Load_Char");
    const FT_GlyphSlotRec& slot = *d_face->glyph;
    const FT_Bitmap& bitmap = slot.bitmap;
    if (d_used + size_t{ bitmap.width } * bitmap.rows > d_bytes) {
        throw error("The text does not fit the glyph atlas.");
    }
    const glyph added{ static_cast<int>(d_used),
                       static_cast<int>(bitmap.width),
                       static_cast<int>(bitmap.rows),
                       slot.bitmap_left,
                       slot.bitmap_top,
                       static_cast<int>((slot.advance.x + 32) / 64) };
    for (ptrdiff_t row = 0; row < added.height; ++row) {
        std::memcpy(d_memory + d_used, bitmap.buffer + row * bitmap.pitch, bitmap.width);
        d_used += bitmap.width;
    }
    return d_glyphs[key] = added;
}

void glyph_atlas::trim()
{
    if (d_used > d_bytes / 2) {
        d_glyphs.clear();
        d_used = 0;
    }
}

} // namespace gr::cuda::plot
