# CPack runs this between installing into its staging folder and packing that. It applies Debian's
# conventions, and completes the dependencies.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()

function(cbench_run)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(cbench_write_changelog path)
    set(ENV{LC_ALL} C)
    string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
    file(WRITE ${path} "cbench (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
        "  * Package version ${CPACK_PACKAGE_VERSION}.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
endfunction()

function(cbench_follow_debian_policy root)
    set(share ${root}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
    # Debian's zsh looks in site-functions only under /usr/local.
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
    file(REMOVE ${share}/doc/cbench/LICENSE)
    file(COPY_FILE ${CMAKE_CURRENT_LIST_DIR}/copyright ${share}/doc/cbench/copyright)
    file(MAKE_DIRECTORY ${share}/lintian/overrides)
    file(COPY_FILE ${CMAKE_CURRENT_LIST_DIR}/lintian-overrides ${share}/lintian/overrides/cbench)
    cbench_write_changelog(${share}/doc/cbench/changelog)
    cbench_run(gzip -9n ${share}/doc/cbench/changelog ${share}/man/man1/cbench.1)
    cbench_run(chmod -R u=rwX,go=rX,a-s ${root})
endfunction()

# CPack can run dpkg-shlibdeps itself, but then adds scripts that call ldconfig, which Debian
# forbids in favour of the trigger.
function(cbench_linked_packages root out)
    find_program(shlibdeps dpkg-shlibdeps NO_CACHE)
    if(NOT shlibdeps)
        message(FATAL_ERROR "The package's dependencies come from dpkg-shlibdeps: install dpkg-dev")
    endif()
    file(GLOB_RECURSE binaries ${root}/*)
    list(FILTER binaries INCLUDE REGEX "bin/cbench$|/cbench-(worker|symbolize)$|\\.so$")
    # It insists on a source package's layout.
    set(work ${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps)
    file(WRITE ${work}/debian/control "")
    file(MAKE_DIRECTORY ${root}/DEBIAN)
    execute_process(COMMAND ${shlibdeps} -O ${binaries}
        WORKING_DIRECTORY ${work} OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE
        COMMAND_ERROR_IS_FATAL ANY)
    file(REMOVE_RECURSE ${root}/DEBIAN)
    string(REPLACE "shlibs:Depends=" "" found "${found}")
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

cbench_follow_debian_policy(${CPACK_TEMPORARY_DIRECTORY})
cbench_linked_packages(${CPACK_TEMPORARY_DIRECTORY} linked)
string(PREPEND CPACK_DEBIAN_PACKAGE_DEPENDS "${linked}, ")
