# Each example is optional: cbench itself needs none of their libraries.
add_subdirectory(decode)
add_subdirectory(method)
add_subdirectory(serializers)

if(TARGET decode)
    add_executable(verify_decode verify_decode.c)
    target_link_libraries(verify_decode PRIVATE decode decode_fixtures)
endif()
