#!/usr/bin/env bash
# Builds the command against musl, and compares its answers with those of the release build.
source tools/tasks/common.sh

need_to_build musl-tools
heading "musl"
work=$PWD/build-musl
usual=${1:-build-release}
mkdir -p "$work/include"

# Debian builds no libraries for musl. So the compiler is shown their headers, and none of glibc's,
# and the command is linked with their static archives.
multiarch=$(gcc -print-multiarch)
ln -sft "$work/include" "/usr/include/$multiarch/asm" /usr/include/{asm-generic,linux,isa-l,elfutils,libiberty} \
    /usr/include/{archive*,libelf,gelf,dwarf,lz4*,xxhash,zlib,zconf,zstd*,expat*,pcre2,popt,microhttpd}.h
musl-gcc -c -D_GNU_SOURCE -o "$work/glibc_names.o" tests/tools/glibc_names.c
archives=-DTRACESEEK_LIBIBERTY=/usr/lib/$multiarch/libiberty.a
for module in liblz4 libxxhash zlib popt; do
    for library in $(pkg-config --libs-only-l "$module"); do
        ln -sf "/usr/lib/$multiarch/lib${library#-l}.a" "$work/"
        archives+=" -Dpkgcfg_lib_TRACESEEK_DEPS_${library#-l}=$work/lib${library#-l}.a"
        archives+=" -Dpkgcfg_lib_TRACESEEK_CLI_DEPS_${library#-l}=$work/lib${library#-l}.a"
    done
done
# shellcheck disable=SC2086 # a word for each archive
cmake -S . -B "$work" -G Ninja --log-level=WARNING --no-warn-unused-cli -DBUILD_TESTING=OFF \
    -DTRACESEEK_WERROR=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER=musl-gcc \
    "-DCMAKE_C_FLAGS=-isystem $work/include" "-DCMAKE_EXE_LINKER_FLAGS=$work/glibc_names.o" \
    -DCMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES=/usr/include $archives
cmake --build "$work" --parallel "$(nproc)" --target traceseek

traces=$(mktemp -d)
trap 'rm -r "$traces"' EXIT
for shape in easy_mixed hpctoolkit kineto perf perfetto_android symbian prox; do
    "$usual/traceseek-generate" "$shape" "$traces/$shape" --events 100k
done
gzip -1k "$traces/kineto"
for trace in "$traces"/*; do
    for question in "top --format jsonl" "query --args --for 1ms --format csv" \
        "counters --format jsonl" "plot -o -" "slice --for 1ms -o -"; do
        read -ra words <<<"$question"
        "$work/traceseek" "${words[@]}" "$trace" -q --index-dir "$traces/.musl" >"$traces/.answer"
        "$usual/traceseek" "${words[@]}" "$trace" -q --index-dir "$traces/.usual" |
            cmp - "$traces/.answer"
    done
done
echo "The answers agree."
