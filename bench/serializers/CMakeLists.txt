# Each serializer is optional: the benchmark library holds those that are installed.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(generated ${CMAKE_CURRENT_BINARY_DIR})

# add_codec(name version libraries...) takes codecs/NAME.c into the build.
macro(add_codec name version)
    string(MAKE_C_IDENTIFIER ${name} id)
    list(APPEND sources codecs/${id}.c)
    list(APPEND libraries ${ARGN})
    string(APPEND declarations "extern const struct codec ${id}_codec;\n")
    string(APPEND entries "&${id}_codec, ")
    string(APPEND versions "\"${name}: ${version}\",\n")
endmacro()

function(leave_out name needs)
    message(STATUS "Leaving ${name} out of libserializers_bench.so: it needs ${needs}")
endfunction()

# add_packaged_codec(name debian_package pkg_config_names...)
macro(add_packaged_codec name package)
    pkg_search_module(CODEC_${name} QUIET IMPORTED_TARGET ${ARGN})
    if(CODEC_${name}_FOUND)
        add_codec(${name} ${CODEC_${name}_VERSION} PkgConfig::CODEC_${name})
    else()
        leave_out(${name} ${package})
    endif()
endmacro()

# generate_schema(stem command...) makes STEM.c and STEM.h from fixtures.proto.
macro(generate_schema stem)
    add_custom_command(OUTPUT ${generated}/${stem}.c ${generated}/${stem}.h
        COMMAND ${ARGN} fixtures.proto
        WORKING_DIRECTORY ${here} DEPENDS fixtures.proto fixtures.options VERBATIM)
    list(APPEND schemas ${generated}/${stem}.c ${generated}/${stem}.h)
endmacro()

foreach(collected sources libraries schemas declarations entries versions)
    set(${collected} "")
endforeach()

add_packaged_codec(cjson libcjson-dev libcjson)
# Jansson and json-c both export json_object_get. Only jansson.c calls it, so Jansson is linked
# first; the linker then records Jansson's symbol version, and the loader keeps to that.
add_packaged_codec(jansson libjansson-dev jansson)
add_packaged_codec(json-c libjson-c-dev json-c)
add_packaged_codec(yajl libyajl-dev yajl)

add_packaged_codec(libbson libbson-dev libbson-1.0)
add_packaged_codec(libcbor libcbor-dev libcbor)
add_packaged_codec(msgpack-c libmsgpack-dev msgpack-c msgpack)

add_packaged_codec(avro-c libavro-dev avro-c)
add_packaged_codec(libtirpc libtirpc-dev libtirpc)

find_package(nanopb CONFIG QUIET)
find_program(NANOPB_GENERATOR NAMES nanopb_generator.py nanopb_generator)
find_program(NANOPB_PROTOC protoc)
if(TARGET nanopb::protobuf-nanopb-static AND NANOPB_GENERATOR AND NANOPB_PROTOC)
    add_codec(nanopb ${nanopb_VERSION} nanopb::protobuf-nanopb-static)
    generate_schema(fixtures.pb ${NANOPB_GENERATOR} --quiet --output-dir=${generated})
else()
    leave_out(nanopb "libnanopb-dev, nanopb and protobuf-compiler")
endif()

find_program(PROTOC NAMES protoc-c protoc)
find_program(PROTOC_GEN_C protoc-gen-c)
if(PROTOC AND PROTOC_GEN_C)
    add_packaged_codec(protobuf-c libprotobuf-c-dev libprotobuf-c)
    if(CODEC_protobuf-c_FOUND)
        generate_schema(fixtures.pb-c ${PROTOC} --c_out=${generated})
    endif()
else()
    leave_out(protobuf-c protobuf-c-compiler)
endif()

# scripts/lint builds this alone, for the generated headers.
add_custom_target(serializers_schema DEPENDS ${schemas})

if(NOT sources)
    message(STATUS "Not building libserializers_bench.so: bench/serializers/run installs its needs")
    return()
endif()

file(CONFIGURE OUTPUT codecs.c CONTENT
    "#include \"codec.h\"\n${declarations}const struct codec *const codecs[] = {${entries}NULL};\n\
const char *const codec_versions[] = {${versions}NULL};\n")

cbench_add_benchmark(serializers_bench serializers_bench.c fixtures.c fidelity.c
    ${sources} ${schemas} ${generated}/codecs.c)
add_dependencies(serializers_bench serializers_schema)
target_include_directories(serializers_bench PRIVATE ${here})
target_include_directories(serializers_bench SYSTEM PRIVATE ${generated})
target_link_libraries(serializers_bench PRIVATE cbench_options ${libraries})
set_target_properties(serializers_bench PROPERTIES C_VISIBILITY_PRESET hidden)
