# SPDX-License-Identifier: GPL-3.0-or-later
find_package(Boost REQUIRED COMPONENTS program_options CONFIG)

function(add_app name library)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE ${library} Boost::program_options Threads::Threads)
    install_relocatable(${name} ${CMAKE_INSTALL_BINDIR})
endfunction()

if(ENABLE_DISPLAY)
    add_app(gr_cuda_pi gnuradio-cuda-display gr_cuda_pi.cc)
endif()
