#!/usr/bin/env bash
# notices.sh FOLDER PACKAGE...: copies the notice of each Debian package, and the licences that it
# refers to, for a package of ours that bundles those libraries.
set -euo pipefail

folder=$1
mkdir -p "$folder"
for package in "${@:2}"; do
    cp "/usr/share/doc/$package/copyright" "$folder/$package.txt"
done
# Some notices cite a licence by its path, and others by its name alone.
for licence in /usr/share/common-licenses/*; do
    cited="\b${licence##*/}\.?([^-.[:alnum:]]|$)"
    if [[ ! -L $licence ]] && grep -qE "$cited" "$folder"/*.txt; then
        cp "$licence" "$folder/"
    fi
done
