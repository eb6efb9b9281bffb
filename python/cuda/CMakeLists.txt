# SPDX-License-Identifier: GPL-3.0-or-later
# GNU Radio's package has found its own interpreter, and GR_PYTHON_DIR.
set(PYBIND11_NOPYTHON ON)
find_package(pybind11 CONFIG REQUIRED)
set(package_in_build ${PROJECT_BINARY_DIR}/python/gnuradio/cuda)
file(MAKE_DIRECTORY ${package_in_build})
set(package_installed ${GR_PYTHON_DIR}/gnuradio/cuda)

include(../../cmake/PybindTags.cmake)

function(add_binding name library)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE ${library} pybind11::headers Python::Module)
    target_include_directories(${name} PRIVATE bindings ${GENERATED_DIR}/bindings)
    target_compile_definitions(${name} PRIVATE ${GR_CUDA_PYBIND11_DEFINITIONS})
    set_target_properties(${name} PROPERTIES
        PREFIX "" CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${package_in_build})
    target_compile_options(${name} PRIVATE -Og) # quicker to build, and no hot path
    install_relocatable(${name} ${package_installed})
endfunction()

file(GLOB bindings CONFIGURE_DEPENDS ${GENERATED_DIR}/bindings/*.cc bindings/*.cc)
list(FILTER bindings EXCLUDE REGEX "/displays_python.cc$")
add_binding(cuda_python gnuradio-cuda ${bindings})
target_link_libraries(cuda_python PRIVATE gnuradio::gnuradio-digital gnuradio::gnuradio-fec)
compile_in_batches(cuda_python)
if(ENABLE_DISPLAY)
    add_binding(display_python gnuradio-cuda-display bindings/displays_python.cc)
endif()
function(add_to_package folder)
    foreach(file IN LISTS ARGN)
        cmake_path(GET file FILENAME name)
        configure_file(${file} ${package_in_build}/${folder}/${name} COPYONLY)
    endforeach()
    install(FILES ${ARGN} DESTINATION ${package_installed}/${folder})
endfunction()

file(GLOB modules CONFIGURE_DEPENDS *.py)
add_to_package(. ${modules} ${GENERATED_DIR}/python/twins.json)
file(GLOB modules CONFIGURE_DEPENDS _moving/*.py)
add_to_package(_moving ${modules})

# gr_cuda_run must not import the package, and GNU Radio with it, so it holds run.py itself.
file(READ _moving/run.py run_program)
set(convert_program "from gnuradio.cuda._moving.convert import main\n\nmain()\n")
foreach(tool run convert)
    set(program "${${tool}_program}")
    configure_file(launcher.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gr_cuda_${tool} @ONLY)
    install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gr_cuda_${tool} TYPE BIN)
endforeach()
