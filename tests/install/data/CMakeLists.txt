# SPDX-License-Identifier: GPL-2.0
cmake_minimum_required(VERSION 3.13)
project(prog CXX)
find_package(PAPI 6.0 REQUIRED)
add_executable(prog prog.c)
set_source_files_properties(prog.c PROPERTIES LANGUAGE CXX)
target_link_libraries(prog PAPI::PAPI)
