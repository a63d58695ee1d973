#!/usr/bin/env bash
# Builds the launcher, the games and the lab as a static site: web/build.sh [FOLDER]
# It needs `rustup target add wasm32-unknown-unknown`, and Node.js to check the result.
# Binaryen's wasm-opt (version 121 or later), if installed too, makes the download smaller.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:-$root/target/site}"
site=$(cd "${1:-$root/target/site}" && pwd)
cd "$root"

# Panic messages hold the paths of source files, which should not name this computer's folders.
remap="target.wasm32-unknown-unknown.rustflags=['--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=']"
# The linker otherwise pads every call and address to five bytes.
cargo rustc --profile web --locked -p arcade --bin arcade --target wasm32-unknown-unknown \
    --config "$remap" -- -C link-arg=--compress-relocations
cp "${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/web/arcade.wasm" web/host.js web/start.js "$site"

optimise() {
    wasm-opt --enable-{simd,bulk-memory,sign-ext,nontrapping-float-to-int} \
        --enable-{mutable-globals,reference-types,multivalue} "$@" "$site/arcade.wasm" -o "$site/arcade.wasm"
}
if [[ $(wasm-opt --help 2>/dev/null) == *--reorder-functions-by-name* ]] && command -v node >/dev/null; then
    # With little inlining, the copies of a generic function stay alike, and gzip can share them.
    optimise --one-caller-inline-max-function-size 25 --low-memory-unused \
        --zero-filled-memory --strip-producers --flatten --rereloop -Oz -Oz
    node web/order-functions.mjs "$site/arcade.wasm"
    optimise --reorder-functions-by-name
fi
sed "s/WASM_BYTES/$(($(wc -c <"$site/arcade.wasm")))/" web/index.html >"$site/index.html"
cp demos/lab/assets/emblem.svg "$site/icon.svg"
cp LICENSE-* demos/shell/LICENSE-DEJAVU "$site"

# Each loader must come from the very version of the crate that was linked.
manifests=$(cargo metadata --locked --format-version 1 --filter-platform wasm32-unknown-unknown |
    grep -o '"manifest_path":"[^"]*"' | cut -d '"' -f 4)
for loader in miniquad/gl.js sapp-jsutils/sapp_jsutils.js quad-url/quad-url.js quad-snd/audio.js; do
    manifest=$(grep -E "[/\\]${loader%/*}-[0-9]" <<<"$manifests")
    cp "${manifest%Cargo.toml}js/${loader#*/}" "$site"
done

if command -v node >/dev/null; then
    node web/check-imports.mjs "$site"
else
    echo "warning: without Node.js, a missing import is reported only when the page opens" >&2
fi
echo "$site"
