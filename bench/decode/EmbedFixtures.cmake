# embed_fixtures(output folder files...) writes C source with a `struct fixture` for each file, named
# fixture_<stem>. Plain arrays, unlike .incbin, work under LTO and with any assembler.
function(embed_fixtures output folder)
    set(source "#include \"fixtures.h\"\n")
    foreach(file IN LISTS ARGN)
        cmake_path(GET file STEM stem)
        file(READ ${folder}/${file} hex HEX)
        string(REGEX REPLACE ".." "0x\\0," bytes "${hex}")
        string(APPEND source "static const uint8_t ${stem}[] = {${bytes}};\n"
            "const struct fixture fixture_${stem} = {${stem}, sizeof ${stem}};\n")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${file})
    endforeach()
    file(GENERATE OUTPUT ${output} CONTENT "${source}")
endfunction()
