#!/usr/bin/env bash
# install.sh SOURCE BUILD: installs, moves the tree, and uses it as a user would.
set -euxo pipefail
source=$1 build=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cmake --install "$build" --prefix "$work/first" >/dev/null
mv first moved
prefix=$work/moved
if grep -rIF -e "$work/first" -e "$source/" -e "$build/" "$prefix"; then
    exit 1
fi

"$build/traceseek-generate" easy game.prof --events 20k --tracks 3
[[ $(env -i "$prefix/bin/traceseek" query game.prof --name ThreadMain --count) == 3 ]]

awk '/^```c$/ { inside = 1; next } inside && /^```/ { exit } inside' "$source/docs/library.md" >example.c
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name traceseek.pc)")
export PKG_CONFIG_PATH
read -ra flags < <(pkg-config --cflags --libs traceseek)
cc -Wall -Werror example.c "${flags[@]}" -o example
LD_LIBRARY_PATH=$(pkg-config --variable=libdir traceseek) ./example game.prof >expected
[[ -s expected ]]

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(example C)
find_package(traceseek 0.1 REQUIRED)
foreach(library traceseek static)
  add_executable(with_${library} example.c)
  target_link_libraries(with_${library} traceseek::${library})
endforeach()
END
cmake -S . -B out -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build out >/dev/null
out/with_traceseek game.prof | cmp - expected
rm -r "$prefix"
out/with_static game.prof | cmp - expected
