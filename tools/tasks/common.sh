# shellcheck shell=bash
# What the tasks share.
set -euo pipefail

heading() {
    printf '\n== %s\n' "$*"
}

# need PACKAGE...: installs those of the Debian packages that are missing.
need() {
    if ! command -v apt-get >/dev/null; then
        echo "This needs your system's equivalents of these Debian packages: $*"
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    heading "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Each of these takes further packages too.
need_to_build() {
    need gcc libc6-dev cmake ninja-build pkg-config liblz4-dev libxxhash-dev zlib1g-dev \
        libisal-dev libexpat1-dev libpopt-dev scdoc "$@"
}

need_to_test() {
    need_to_build libcriterion-dev libyajl-dev make zsh "$@"
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    cmake -S . -B "$1" -G Ninja --log-level=WARNING "${@:2}"
}

configure_release() {
    configure build-release -DCMAKE_BUILD_TYPE=Release -DTRACESEEK_WERROR=ON
}
