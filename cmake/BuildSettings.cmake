# Compiler flags, and a build tree that is laid out like an installation.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(host_flags -Wall -Wextra)
if(ENABLE_WERROR)
    list(APPEND host_flags -Werror)
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
endif()
foreach(sanitizer IN LISTS SANITIZE)
    list(APPEND host_flags -fsanitize=${sanitizer} -fno-sanitize-recover=all -g1)
    add_link_options(-fsanitize=${sanitizer})
endforeach()
foreach(flag IN LISTS host_flags)
    add_compile_options($<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=${flag},${flag}>)
endforeach()

# In what CUDA 12.9 hands it, GCC 14 takes a lambda that captures a type of an unnamed namespace
# for a mismatch of visibility.
add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-attributes>)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Installs a target in `folder`, from where it finds our libraries in any prefix.
function(install_relocatable target folder)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE from)
    file(RELATIVE_PATH to_libraries ${from} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${to_libraries}")
    install(TARGETS ${target} ${ARGN} DESTINATION ${folder})
endfunction()

# Lets `target` include a file, say peers.py, as the string literal peers.inc.
function(embed_text target file)
    cmake_path(GET file STEM name)
    file(READ ${file} text)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(CONFIGURE OUTPUT texts/${name}.inc CONTENT "R\"text(@text@)text\"" @ONLY)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/texts)
endfunction()

# Writes device_headers.inc, with the names and texts of these files, and a digest of them.
function(embed_device_headers target)
    set(entries "")
    foreach(file IN LISTS ARGN)
        file(READ ${file} text)
        string(MAKE_C_IDENTIFIER ${file} guard) # NVRTC has no files for `#pragma once` to compare
        string(REPLACE "#pragma once" "" text "${text}")
        string(APPEND entries
               "{ \"${file}\", R\"text(#ifndef ${guard}\n#define ${guard}\n${text}#endif\n)text\" },\n")
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    string(SHA256 digest "${entries}")
    file(CONFIGURE OUTPUT texts/device_headers.inc @ONLY CONTENT
         "constexpr header_text device_headers[]{\n@entries@};\nconstexpr auto device_headers_digest = \"@digest@\";\n")
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/texts)
endfunction()

set(CMAKE_UNITY_BUILD_BATCH_SIZE 16 CACHE STRING "The most files to compile as one. 0 is no limit")

# For a target whose files spend most of their time on the same headers' templates.
function(compile_in_batches target)
    get_target_property(kernels ${target} SOURCES)
    list(FILTER kernels INCLUDE REGEX "\\.cu$")
    set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
endfunction()

# Likewise for the .cu files of one folder, since nvcc takes 2 s to start and 8 s to read CUB.
# The batches are small, as a kernel is slow to compile again. The target must include lib/.
function(add_kernels target folder)
    file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cu)
    set(size 6)
    if(CMAKE_UNITY_BUILD_BATCH_SIZE EQUAL 1)
        set(size 1)
    endif()
    while(kernels)
        list(SUBLIST kernels 0 ${size} batch)
        list(REMOVE_ITEM kernels ${batch})
        list(GET batch 0 first)
        list(JOIN batch ">\n#include <" names)
        file(CONFIGURE OUTPUT batches/${first} CONTENT "#include <@names@>\n" @ONLY)
        target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/batches/${first})
    endwhile()
endfunction()
