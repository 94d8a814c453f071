#!/bin/sh
# Checks that the program builds for macOS and the BSDs without a warning, that 32-bit x86 prints the same
# bytes as $BOUNCE, and that gnuplot 6 draws its scripts.
# usage: systems.sh SCRATCH_FOLDER TOOLS_FOLDER UNIT_TESTS
set -eu

make=${MAKE:-make}
if [ ! -x "$2/bin/zig" ] || [ ! -x "$2/bin/gnuplot" ]; then
    echo "These checks need zig and gnuplot 6 in $2/bin. Run 'make deps-systems' to install them." >&2
    exit 1
fi
mkdir -p "$1/bin"
scratch=$(cd "$1" && pwd)
tools=$(cd "$2/bin" && pwd)

# The folder of the tools has other programs too, which must not hide the system's.
ln -sf "$tools/zig" "$tools/gnuplot" "$scratch/bin"
export PATH="$scratch/bin:$PATH" ZIG_GLOBAL_CACHE_DIR="$scratch/cache" ZIG_LOCAL_CACHE_DIR="$scratch/cache"

# usage: build FOLDER NAME [VARIABLE=VALUE]...
build() {
    folder=$1/$2
    shift 2
    $make -s BUILD="$folder" PROGRAM="$folder/bounce" "$@"
}

# zig has macOS's C library but not its libiconv, so an archive with the same names stands in for that.
echo 'void iconv(void) {} void iconv_open(void) {} void iconv_close(void) {}' >"$scratch/iconv.c"
zig cc -target aarch64-macos -c -o "$scratch/iconv.o" "$scratch/iconv.c"
zig ar rcs "$scratch/libiconv.a" "$scratch/iconv.o"

for target in aarch64-macos x86_64-freebsd x86_64-netbsd; do
    build "$1" $target CC="zig cc -target $target" CFLAGS='-O0 -g0 -fno-sanitize=undefined -Werror' LDFLAGS="-L$1"
    echo "$target: compiles and links"
done

if [ "$(uname -sm)" = 'Linux x86_64' ]; then
    build "$1" i386 CC=gcc CFLAGS='-m32 -O2 -Werror'
    sh tests/scripts/examples.sh "$BOUNCE" >"$scratch/native.csv"
    sh tests/scripts/examples.sh "$scratch/i386/bounce" >"$scratch/i386.csv"
    cmp "$scratch/native.csv" "$scratch/i386.csv"
    echo "i386: the same $(wc -l <"$scratch/i386.csv") lines"
fi

gnuplot --version | grep '^gnuplot 6\.'
"$3" --filter 'gnuplot/*'
