#!/usr/bin/env bash
# Builds the launcher, the games and the lab as a static site: web/build.sh [FOLDER]
# It needs `rustup target add wasm32-unknown-unknown`, and Node.js to check the result.
# Binaryen's wasm-opt, if installed, makes the program 5% smaller.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:-$root/target/site}"
site=$(cd "${1:-$root/target/site}" && pwd)
cd "$root"

# The linker otherwise pads every call and address to five bytes.
cargo rustc --profile web --locked -p arcade --bin arcade --target wasm32-unknown-unknown -- \
    -C link-arg=--compress-relocations
cp "${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/web/arcade.wasm" web/host.js web/start.js "$site"
if command -v wasm-opt >/dev/null; then
    wasm-opt -Oz --strip-producers --enable-{simd,bulk-memory,sign-ext,nontrapping-float-to-int} \
        --enable-{mutable-globals,reference-types,multivalue} "$site/arcade.wasm" -o "$site/arcade.wasm"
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
