#!/usr/bin/env bash
# Makes the .deb, tarball, sdist and wheel in dist/, and uses each outside the checkout.
source tools/tasks/common.sh

need_to_build dpkg-dev file git zstd
both='scikit-build-core auditwheel patchelf pip'
python_environment build-package/tools "python-build $both" "build $both"
checkout=$PWD tools=$PWD/build-package/tools/bin
rm -rf dist build-package/{wheel,notices}

heading "The .deb and the tarball"
notices=$checkout/build-package/notices
bash tools/package/notices.sh "$notices/native" libiberty-dev
configure build-package/native -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF \
    "-DTRACESEEK_NOTICES=$notices/native"
cmake --build build-package/native --parallel "$(nproc)"
(cd build-package/native && cpack -B "$checkout/dist")
rm -r dist/_CPack_Packages

heading "The sdist, and from it the wheel"
# Of the libraries that are loaded on demand, the wheel brings those that need no others.
libraries=/usr/lib/$(gcc -print-multiarch)
brought="$libraries/libpcre2-32.so.0;$libraries/libzstd.so.1;$libraries/libisal.so.2"
bash tools/package/notices.sh "$notices/wheel" libiberty-dev liblz4-1 libxxhash0 libpopt0 \
    libpcre2-32-0 libzstd1 libisal2
"$tools/python" -m build --no-isolation --outdir build-package/wheel \
    "-Ccmake.define.TRACESEEK_NOTICES=$notices/wheel" "-Ccmake.define.TRACESEEK_BROUGHT=$brought"
mv build-package/wheel/*.tar.gz dist
# This copies in the shared libraries that not every Linux has.
PATH=$tools:$PATH auditwheel repair --wheel-dir dist build-package/wheel/*.whl

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
generate=$checkout/build-package/native/traceseek-generate
"$generate" easy game.prof --events 20k --tracks 3
"$generate" perfetto_chrome chrome.pftrace --events 20k
zstd -q game.prof
cp -r "$checkout"/tests/fixtures/perf/{dwarf.data.gz,symfs} .

try_command() {
    env -i "$1" index game.prof --force
    [[ $(env -i "$1" query game.prof --name ThreadMain --count) == 3 ]]
    env -i "$1" top game.prof --during Frame --nth longest --limit 3
    [[ $(env -i "$1" query game.prof.zst --grep '^ThreadM' --count) == 3 ]]
    (($(env -i "$1" query chrome.pftrace --name Frame --count) > 0))
    (($(env -i "$1" query dwarf.data.gz --opt symfs=symfs --under '^main$' --count) > 0))
    rm ./*.tseek
}

# try_python NAME PIP_ARGUMENT...: installs into an environment that holds nothing else.
try_python() {
    "$tools/python" -m venv --without-pip "$1"
    PYTHONPATH=$("$tools/python" -c 'import site; print(site.getsitepackages()[0])') \
        "$1/bin/python" -m pip install --quiet --no-index "${@:2}"
    try_command "$1/bin/traceseek"
    env -i "$1/bin/python" -c 'import traceseek
assert len(list(traceseek.open("game.prof.zst").query(grep="^ThreadM"))) == 3
assert list(traceseek.open("chrome.pftrace").query(name="Frame"))
assert list(traceseek.open("dwarf.data.gz", opt={"symfs": "symfs"}).query(under="^main$"))'
    rm ./*.tseek
}

heading "Using the .deb"
dpkg-deb --field "$checkout"/dist/*.deb Depends
dpkg-deb --extract "$checkout"/dist/*.deb deb
try_command deb/usr/bin/traceseek
ls deb/usr/share/doc/traceseek/notices/{libiberty-dev.txt,LGPL-2,LGPL-2.1}

heading "Using the tarball"
tar xf "$checkout"/dist/*-linux-*.tar.gz
try_command ./traceseek-*-linux-*/bin/traceseek

heading "Using the wheel"
try_python wheel "$checkout"/dist/*.whl
ls wheel/lib/*/site-packages/{traceseek/notices/{libiberty-dev.txt,LGPL-2,LGPL-2.1},traceseek.libs}
LD_DEBUG=libs wheel/bin/traceseek names game.prof.zst --grep Main 2>loaded >/dev/null
[[ $(grep -cE 'calling init: .*/traceseek\.libs/lib(zstd|pcre2)' loaded) == 2 ]]

heading "Using the last commit through pip"
try_python git --no-build-isolation "git+file://$checkout"

heading "Made"
ls -sh1 "$checkout/dist"
