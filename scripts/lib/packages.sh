# shellcheck shell=bash disable=SC2034 # the lists are for the scripts that source this file
# What the project needs, by Debian's package names, and how to get it.

BUILD_PACKAGES=(gcc libc6-dev make cmake pkg-config libunwind-dev libgoogle-perftools-dev zlib1g-dev
    libdw-dev libelf-dev libpcre2-dev libjson-c-dev libexpat1-dev)
EXAMPLE_PACKAGES=(libprotobuf-c-dev protobuf-c-compiler libsnappy-dev)
SERIALIZER_PACKAGES=(libcjson-dev libjansson-dev libjson-c-dev libyajl-dev libbson-dev libcbor-dev
    libmsgpack-dev libavro-dev libtirpc-dev libnanopb-dev nanopb protobuf-compiler libprotobuf-c-dev
    protobuf-c-compiler)
TEST_PACKAGES=(libcmocka-dev python3-pytest valgrind g++ clang lld libjemalloc-dev libmimalloc-dev
    locales sqlite3 jq xz-utils nodejs git dwz libc6-dbg cmark-gfm chromium zsh man-db gdb
    "${SERIALIZER_PACKAGES[@]}")
INSTALL_TEST_PACKAGES=(python3-pytest git g++ ninja-build dpkg-dev lintian util-linux mount)
LINT_PACKAGES=(git g++ clang-format clang-tidy shellcheck flake8 mypy libbenchmark-dev
    "${SERIALIZER_PACKAGES[@]}")

BENCHSTAT_VERSION=v0.0.0-20260929162123-406019bb8b68

have() {
    command -v "$1" >/dev/null
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif have sudo; then
        sudo "$@"
    else
        echo "That takes root, and there is no sudo. Have them installed, then run this again." >&2
        return 1
    fi
}

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# install_packages NAME...: installs those that are missing. Without apt it only lists them.
install_packages() {
    if ! have apt-get || ! have dpkg-query; then
        echo "Not Debian or Ubuntu. If the next step fails, install your equivalents of: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing missing packages: ${missing[*]}" >&2
    # One dead third-party source fails the update, though the lists that matter have arrived.
    as_root sh -c 'apt-get update -qq || true' >&2
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends --no-remove "${missing[@]}" >&2
}

# Puts the pinned benchstat in .tools/. Only CI insists on it; elsewhere its tests are skipped.
install_benchstat() {
    if have go; then
        [[ $(go version -m .tools/benchstat 2>/dev/null) == *"$BENCHSTAT_VERSION"* ]] && return
        echo "Installing benchstat $BENCHSTAT_VERSION in .tools/" >&2
        GOBIN=$PWD/.tools go install "golang.org/x/perf/cmd/benchstat@$BENCHSTAT_VERSION" && return
    fi
    if [[ ${CI:-} == true ]]; then
        echo "CI needs benchstat, and a recent Go to install it." >&2
        return 1
    fi
    echo "No Go, or it could not install benchstat: tests that lack a tool will be skipped." >&2
}
