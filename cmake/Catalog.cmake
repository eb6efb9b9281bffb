# SPDX-License-Identifier: GPL-3.0-or-later
# Derives files from the blocks' descriptions in grc/catalog/. It runs with CMake, and again
# when a description changes, because the descriptions decide which files there are.
if(NOT PYTHON_EXECUTABLE) # GNU Radio's package finds its own only with ENABLE_PYTHON
    find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
    set(PYTHON_EXECUTABLE ${Python3_EXECUTABLE})
endif()
set(GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)
set(generate ${PYTHON_EXECUTABLE} -B -m generate)

file(GLOB_RECURSE descriptions CONFIGURE_DEPENDS grc/*.py grc/*.yml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${descriptions})
execute_process(COMMAND ${generate} --build ${PROJECT_BINARY_DIR}
                WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/grc COMMAND_ERROR_IS_FATAL ANY)

add_custom_target(reference ${generate} --reference ${PROJECT_SOURCE_DIR}/docs/blocks.md
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/grc)
