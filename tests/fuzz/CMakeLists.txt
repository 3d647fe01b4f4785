# A project of its own, for scripts/fuzz, since everything in it needs Clang's instrumentation.
# Every NAME_fuzz.c is a target. It starts from seeds/NAME/, and uses NAME.dict if there is one.
cmake_minimum_required(VERSION 3.21)
project(cbench_fuzz LANGUAGES C)

set(CBENCH_SANITIZE ON)
add_compile_options(-O1 -g -fsanitize=fuzzer-no-link)
add_subdirectory(../.. cbench EXCLUDE_FROM_ALL)

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE cbench_stat cbench_convert)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()

# The one target that is not of cbench itself. It needs protobuf-c and Snappy.
find_package(PkgConfig REQUIRED)
add_subdirectory(../../bench/decode decode EXCLUDE_FROM_ALL)
if(TARGET decode)
    target_link_libraries(decode_fuzz PRIVATE decode cbench_sanitizers)
    target_link_libraries(decode PUBLIC cbench_sanitizers)
endif()
