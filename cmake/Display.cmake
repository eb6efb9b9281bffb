# The displays are a library of their own, so that the DSP blocks work without Vulkan.
find_package(Vulkan 1.3 REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(PNG REQUIRED)
find_package(Freetype REQUIRED)
find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)
find_file(DISPLAY_FONT DejaVuSans.ttf REQUIRED
    DOC "The TrueType font that the displays embed"
    PATH_SUFFIXES fonts share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts share/fonts/TTF)

# Compiles each shader, say points.vert, to a header points.vert.h with an array points_vert.
function(embed_shaders target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/shaders)
    file(MAKE_DIRECTORY ${folder})
    foreach(source IN LISTS ARGN)
        cmake_path(GET source FILENAME name)
        string(MAKE_C_IDENTIFIER ${name} array)
        add_custom_command(OUTPUT ${folder}/${name}.h
            COMMAND ${GLSLANG} --quiet -V --vn ${array} --depfile ${folder}/${name}.d
                    -o ${folder}/${name}.h ${CMAKE_CURRENT_SOURCE_DIR}/${source}
            DEPENDS ${source} DEPFILE ${folder}/${name}.d)
        target_sources(${target} PRIVATE ${folder}/${name}.h)
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
