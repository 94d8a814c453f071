#!/bin/sh
# Installs what this machine lacks, or else says what that is.
# usage: deps.sh tests | checks | systems TOOLS_FOLDER
set -eu

has() { command -v "$1" >/dev/null 2>&1; }
lacking() { for tool; do has "$tool" || echo "$tool"; done; }

# usage: has_header HEADER [FLAG]
# shellcheck disable=SC2086 # a compiler may be several words, as may its flags
has_header() { echo "#include <$1>" | ${CC:-cc} ${CPPFLAGS:-} ${2:-} -E - >/dev/null 2>&1; }

missing() {
    case $1 in
    tests)
        has_header criterion/criterion.h || echo criterion
        lacking bash gnuplot mlr parallel xmllint
        [ "$(uname)" != Darwin ] || lacking gwc gsed ggrep
        ;;
    checks)
        lacking gcc clang clang-format clang-tidy mandoc shellcheck
        [ "$(uname)" != Linux ] || [ -e /etc/alpine-release ] || lacking musl-gcc
        ;;
    systems)
        [ "$(uname -sm)" != 'Linux x86_64' ] || has_header errno.h -m32 || echo gcc-multilib
        ;;
    esac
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

# The packages for what is missing. Each argument is TOOL=PACKAGE, where the two differ.
packages() {
    for tool in $wanted; do
        package=$tool
        for rename in mlr=miller "$@"; do
            [ "${rename%%=*}" != "$tool" ] || package=${rename#*=}
        done
        echo "$package"
    done | sort -u | xargs
}

# The command of this system's package manager, or nothing.
installer() {
    if has apt-get; then
        echo "apt-get update; DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $(packages \
            criterion=libcriterion-dev gnuplot=gnuplot-nox musl-gcc=musl-tools xmllint=libxml2-utils 'clang=clang libclang-rt-dev')"
    elif has dnf; then
        echo "dnf install -y --setopt=strict=0 $(packages criterion=criterion-devel gcc-multilib=glibc-devel.i686 \
            clang-format=clang-tools-extra clang-tidy=clang-tools-extra shellcheck=ShellCheck xmllint=libxml2)"
    elif has pacman; then
        echo "pacman -S --needed --noconfirm $(packages gcc-multilib=lib32-gcc-libs clang-format=clang clang-tidy=clang \
            musl-gcc=musl xmllint=libxml2)"
    elif has apk; then
        echo "apk add $(packages criterion=criterion-dev clang-format=clang-extra-tools clang-tidy=clang-extra-tools \
            xmllint=libxml2-utils)"
    elif has brew; then
        echo "brew install $(packages clang=llvm clang-tidy=llvm xmllint=libxml2 gwc=coreutils gsed=gnu-sed ggrep=grep)"
    fi
}

[ "$1" != systems ] || install_from_conda_forge "$2"
wanted=$(missing "$1" | xargs)
[ -n "$wanted" ] || exit 0

command=$(installer)
if [ -z "$command" ] || [ "${command%% *}" = brew ] || [ "$(id -u)" = 0 ]; then
    as_root=
elif has sudo; then
    as_root=sudo
else
    echo "Missing for the $1: $wanted. There is no sudo, so run this as root: $command" >&2
    exit 1
fi

if [ -n "$command" ]; then
    echo "Installing: $wanted"
    log=$($as_root sh -c "$command" 2>&1) || echo "$log" | tail -n 20 >&2
    wanted=$(missing "$1" | xargs)
fi
[ -z "$wanted" ] || { echo "Missing for the $1: $wanted. Please install these yourself." >&2 && exit 1; }
