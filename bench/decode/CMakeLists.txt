pkg_check_modules(PROTOBUF_C QUIET IMPORTED_TARGET libprotobuf-c)
pkg_check_modules(SNAPPY QUIET IMPORTED_TARGET snappy)
find_program(PROTOC NAMES protoc-c protoc)
find_program(PROTOC_GEN_C protoc-gen-c)
if(NOT (PROTOBUF_C_FOUND AND SNAPPY_FOUND AND PROTOC AND PROTOC_GEN_C))
    message(STATUS "Not building libdecode_bench.so: it needs protobuf-c, its compiler and Snappy "
        "(scripts/demo installs them)")
    return()
endif()

set(schema ${CMAKE_CURRENT_BINARY_DIR}/remote_write.pb-c)
add_custom_command(OUTPUT ${schema}.c ${schema}.h
    COMMAND ${PROTOC} --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --c_out=${CMAKE_CURRENT_BINARY_DIR}
        ${CMAKE_CURRENT_SOURCE_DIR}/remote_write.proto
    DEPENDS remote_write.proto VERBATIM)
# Two libraries use the output; a target of its own keeps them from generating it at once.
add_custom_target(decode_schema DEPENDS ${schema}.c ${schema}.h)

# The decoders, free of any harness.
function(add_decoders name)
    add_library(${name} STATIC varints.c remote_write.c checksum.c ${schema}.c
        arena/arena.c arena/checksum.c arena/request.c arena/unsnappy.c arena/utf8.c)
    add_dependencies(${name} decode_schema)
    target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_include_directories(${name} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PUBLIC cbench_options PkgConfig::PROTOBUF_C PkgConfig::SNAPPY)
    set_target_properties(${name} PROPERTIES
        POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endfunction()

include(EmbedFixtures.cmake)
embed_fixtures(${CMAKE_CURRENT_BINARY_DIR}/fixtures.c ${cbench_SOURCE_DIR}/testdata/decode
    varints_2000.bin remote_write_200.snappy remote_write_2000.snappy)
add_library(decode_fixtures STATIC ${CMAKE_CURRENT_BINARY_DIR}/fixtures.c)
target_include_directories(decode_fixtures PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(decode_fixtures PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_decoders(decode)
cbench_add_benchmark(decode_bench decode_bench.c)
target_link_libraries(decode_bench PRIVATE decode decode_fixtures)

# Built only on request, by the compare script. Nothing else here needs a C++ compiler.
find_package(benchmark QUIET)
include(CheckLanguage)
if(benchmark_FOUND)
    check_language(CXX)
endif()
if(benchmark_FOUND AND CMAKE_CXX_COMPILER)
    enable_language(CXX)
    add_executable(decode_gbench EXCLUDE_FROM_ALL decode_gbench.cc)
    target_link_libraries(decode_gbench PRIVATE decode decode_fixtures benchmark::benchmark)
endif()

if(CBENCH_BUILD_TESTS)
    # A benchmark library is never sanitized, so the tests get their own build of the decoders.
    add_decoders(decode_checked)
    target_link_libraries(decode_checked PUBLIC cbench_sanitizers)

    add_library(decode_generator STATIC generate/varint_data.c generate/batch.c)
    target_link_libraries(decode_generator PUBLIC decode_checked)
    add_executable(generate_decode_fixtures generate/main.c)
    target_link_libraries(generate_decode_fixtures PRIVATE decode_generator)
endif()
