cmake_minimum_required(VERSION 3.21)
project(cbench VERSION 0.1.0 LANGUAGES C)

option(CBENCH_BUILD_EXAMPLES "Build the example benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CBENCH_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CBENCH_WERROR "Treat warnings as errors" OFF)
option(CBENCH_SANITIZE "Build all that can run under ASan and UBSan with them" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
include(cmake/CbenchAddBenchmark.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_library(cbench_header INTERFACE)
target_include_directories(cbench_header INTERFACE ${PROJECT_SOURCE_DIR}/include)
add_library(cbench::header ALIAS cbench_header)

add_library(cbench_options INTERFACE)
target_compile_definitions(cbench_options INTERFACE _GNU_SOURCE)
target_compile_options(cbench_options INTERFACE -Wall -Wextra -Wshadow
    $<$<BOOL:${CBENCH_WERROR}>:-Werror>)

add_library(cbench_sanitizers INTERFACE)
if(CBENCH_SANITIZE)
    target_compile_options(cbench_sanitizers INTERFACE -fsanitize=address,undefined
        -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(cbench_sanitizers INTERFACE -fsanitize=address,undefined)
endif()

add_subdirectory(src)
install(DIRECTORY include/ TYPE INCLUDE)

if(CBENCH_BUILD_TESTS)
    enable_testing()
endif()
if(CBENCH_BUILD_EXAMPLES)
    add_subdirectory(bench)
endif()
if(CBENCH_BUILD_TESTS)
    add_subdirectory(tests)
endif()
