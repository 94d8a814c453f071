#!/bin/sh
# Installs whatever the tests and the lint need and this machine lacks. Given a folder, it installs what
# systems.sh needs instead, and the tools from conda-forge go there.
# usage: deps.sh [TOOLS_FOLDER]
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

# usage: has_header HEADER [FLAG]
has_header() { echo "#include <$1>" | "${CC:-cc}" ${2:+"$2"} -E - >/dev/null 2>&1; }

missing=

find_missing_for_tests() {
    has_header criterion/criterion.h || missing=criterion
    for tool in gnuplot mandoc clang clang-format clang-tidy shellcheck parallel xmllint mlr; do
        has "$tool" || missing="$missing $tool"
    done
    if [ "$(uname)" = Linux ] && [ ! -e /etc/alpine-release ] && ! has musl-gcc; then
        missing="$missing musl"
    fi
}

find_missing_for_systems() {
    [ "$(uname -sm)" != 'Linux x86_64' ] || has_header errno.h -m32 || missing=gcc-multilib
}

# zig has had the C libraries of FreeBSD and NetBSD since 0.15.
install_from_conda_forge() {
    if [ -x "$1/bin/zig" ] && [ -x "$1/bin/gnuplot" ]; then return; fi
    if ! has micromamba; then
        echo "The checks of other systems need zig 0.15 or later and gnuplot 6. Install micromamba, which fetches" >&2
        echo "them from conda-forge, or link your own as $1/bin/zig and $1/bin/gnuplot." >&2
        exit 1
    fi
    echo "Installing in $1: zig gnuplot"
    mkdir -p "$(dirname "$1")"
    micromamba create --quiet --yes --prefix "$(cd "$(dirname "$1")" && pwd)/$(basename "$1")" \
        --override-channels --channel conda-forge 'zig=0.15' 'gnuplot=6'
}

if [ $# = 0 ]; then
    find_missing_for_tests
else
    install_from_conda_forge "$1"
    find_missing_for_systems
fi
[ -n "$missing" ] || exit 0

# The packages for what is missing. Each argument is TOOL=PACKAGE, where the two differ.
packages() {
    for tool in $missing; do
        package=$tool
        for rename in "$@"; do
            [ "${rename%%=*}" != "$tool" ] || package=${rename#*=}
        done
        echo "$package"
    done | sort -u
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing: $missing"
# shellcheck disable=SC2046 # the lists are meant to be split
if has apt-get; then
    as_root apt-get update
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        $(packages criterion=libcriterion-dev gnuplot=gnuplot-nox mlr=miller musl=musl-tools xmllint=libxml2-utils 'clang=clang libclang-rt-dev')
elif has pacman; then
    as_root pacman -S --needed --noconfirm $(packages gcc-multilib=lib32-gcc-libs clang-format=clang clang-tidy=clang mlr=miller xmllint=libxml2)
elif has apk; then
    as_root apk add $(packages criterion=criterion-dev clang-format=clang-extra-tools clang-tidy=clang-extra-tools mlr=miller xmllint=libxml2-utils)
elif has brew; then
    brew install $(packages clang=llvm clang-tidy=llvm mlr=miller xmllint=libxml2)
else
    echo "Found none of apt-get, pacman, apk and brew. Please install these yourself: $missing" >&2
    exit 1
fi
