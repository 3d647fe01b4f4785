# A parent with only C++ and no build type, which checks that cbench leaves it so.
cmake_minimum_required(VERSION 3.21)
project(fetched LANGUAGES CXX)
enable_testing()

# Names that a parent is likely to use.
foreach(name util stat runner worker report convert header options bench tests decode decode_bench
        method_100 verify_decode flags_test uninstall)
    add_custom_target(${name})
endforeach()

set(watched CMAKE_BUILD_TYPE CMAKE_C_STANDARD CMAKE_CXX_STANDARD CMAKE_CXX_FLAGS
    CMAKE_RUNTIME_OUTPUT_DIRECTORY CMAKE_LIBRARY_OUTPUT_DIRECTORY CMAKE_ARCHIVE_OUTPUT_DIRECTORY
    CMAKE_EXPORT_COMPILE_COMMANDS CMAKE_INSTALL_PREFIX CMAKE_INSTALL_LIBDIR
    BUILD_TESTING BUILD_SHARED_LIBS ZLIB_FOUND EXPAT_FOUND CPACK_GENERATOR CMAKE_PROJECT_VERSION)
foreach(name IN LISTS watched)
    set(before_${name} "${${name}}")
endforeach()

include(FetchContent)
FetchContent_Declare(cbench GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(cbench)

foreach(name IN LISTS watched)
    if(NOT "${${name}}" STREQUAL "${before_${name}}")
        message(FATAL_ERROR "cbench changed ${name} to ${${name}}")
    endif()
endforeach()

set_source_files_properties(../work_bench.c PROPERTIES LANGUAGE CXX)
cbench_add_benchmark(work ../work_bench.c)
install(TARGETS work DESTINATION lib)

add_library(by_hand MODULE ../work_bench.c)
target_link_libraries(by_hand PRIVATE cbench::header)
file(GENERATE OUTPUT runner.txt CONTENT $<TARGET_FILE:cbench::cbench>)
