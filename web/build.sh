#!/usr/bin/env bash
# Builds the launcher, the games and the lab as a static site: web/build.sh [FOLDER]
# It needs `rustup target add wasm32-unknown-unknown`, and Node.js to check the result.
# Binaryen's wasm-opt (version 121 or later), if installed, makes the download a tenth smaller.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:-$root/target/site}"
site=$(cd "${1:-$root/target/site}" && pwd)
cd "$root"

# Ordering functions by name puts the copies of a generic function side by side, where gzip can share
# them. wasm-opt needs the names for that, and then strips them.
shrink=false strip=symbols
if [[ $(wasm-opt --help 2>/dev/null) == *--reorder-functions-by-name* ]]; then
    shrink=true strip=debuginfo
fi
# The linker otherwise pads every call and address to five bytes.
cargo rustc --profile web --locked -p arcade --bin arcade --target wasm32-unknown-unknown -- \
    -C link-arg=--compress-relocations -C strip=$strip
cp "${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/web/arcade.wasm" web/host.js web/start.js "$site"
if $shrink; then
    wasm-opt -Oz --reorder-functions-by-name --strip-producers \
        --enable-{simd,bulk-memory,sign-ext,nontrapping-float-to-int} \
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
