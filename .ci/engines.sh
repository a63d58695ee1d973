#!/usr/bin/env bash
# Tests ai-bevy and compiles the Godot extension. Both stand outside the workspace.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/tools.sh
export CARGO_TARGET_DIR=$TARGET/engines
fail() { echo "FAILED: $*" >&2; exit 1; }

step "docs/engines.md shows only compiled code"
# demos/manual runs the page's plain Rust blocks. The blocks that it ignores must be these files.
shown=(ai-bevy/examples/guards.rs ai-bevy/examples/assets/guard.ron demos/manual/godot/src/lib.rs)
diff <(cat "${shown[@]}") <(awk '/^```/ { inside = /^```(rust,ignore|ron)$/; next } inside' docs/engines.md) ||
    fail "docs/engines.md differs from ${shown[*]}"
[ "$(wc -l <ai-bevy/examples/guards.rs)" -lt 100 ] || fail "the guards example has 100 lines or more"

step "ai-bevy"
bevy=(--manifest-path ai-bevy/Cargo.toml)
cargo fmt "${bevy[@]}" --check
cargo test --quiet "${bevy[@]}"
cargo clippy --quiet "${bevy[@]}" --all-targets --all-features -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --quiet "${bevy[@]}" --no-deps --all-features

step "Each feature of ai-bevy alone"
cargo clippy --quiet "${bevy[@]}" --no-default-features -- -D warnings
for feature in $(sed -n '/^\[features\]/,/^\[dep/s/^\([a-z-]*\) = .*/\1/p' ai-bevy/Cargo.toml); do
    [ "$feature" != default ] || continue
    grep -q "^| \`$feature\`" ai-bevy/README.md || fail "the README of ai-bevy does not list the feature $feature"
    # The gizmos take minutes to check again, and use no other feature.
    [ "$feature" != gizmos ] || continue
    cargo clippy --quiet "${bevy[@]}" --no-default-features --features "$feature" -- -D warnings
done

step "ai-bevy, packaged"
# The crates that it adapts are not published yet, so they stand in for the registry's.
patches=()
for crate in ai-*/; do
    [ "$crate" = ai-bevy/ ] || patches+=(--config "patch.crates-io.${crate%/}.path=\"$PWD/$crate\"")
done
outside=$(mktemp -d)
# Cargo notes the unused patches in the lock file, so that file is put back afterwards.
cp ai-bevy/Cargo.lock "$outside/Cargo.lock"
trap 'cp "$outside/Cargo.lock" ai-bevy/Cargo.lock; rm -rf "$outside"' EXIT
cargo "${patches[@]}" package --quiet "${bevy[@]}" --allow-dirty --no-verify --target-dir "$outside"
mkdir "$outside/unpacked"
tar -xzmf "$outside"/package/ai-bevy-*.crate -C "$outside/unpacked" --strip-components 1
for file in LICENSE-MIT LICENSE-APACHE; do
    cmp "$file" "$outside/unpacked/$file"
done
(cd "$outside/unpacked" && cargo "${patches[@]}" run --quiet --example guards --features serde)

step "The Godot extension"
godot=(--manifest-path demos/manual/godot/Cargo.toml)
cargo fmt "${godot[@]}" --check
cargo clippy --quiet "${godot[@]}" -- -D warnings
