# shellcheck shell=bash
# Building and testing, from the top of the repository.

# build DIR [CMAKE_OPTION...]: keeps stdout free for results.
build() {
    cmake -S . -B "$@" >&2
    cmake --build "$1" --parallel "$(nproc)" >&2
}

# run_tests DIR [CTEST_OPTION...]
run_tests() {
    local dir=$1 status=0
    shift
    ctest --test-dir "$dir" -j2 --output-on-failure --no-tests=error "$@" || status=$?
    list_skipped "$dir/Testing/Temporary/LastTest.log"
    return "$status"
}

# CTest shows a program as passed even if it skipped some of its cases.
list_skipped() {
    local skipped
    [[ -f $1 ]] || return 0
    skipped=$(sed -n '/test(s)/d; s/^\[  SKIPPED \] /  /p' "$1" | sort -u)
    [[ -z $skipped ]] || printf '\nSkipped:\n%s\n' "$skipped"
}
