#!/usr/bin/env bash
# Uses the crates and the launcher from outside the checkout, as a stranger would. It publishes nothing.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/tools.sh
root=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
fail() { echo "FAILED: $*" >&2; exit 1; }

step "A dry run of publishing"
cargo publish --dry-run --workspace --allow-dirty --quiet
cargo package --no-verify --allow-dirty --quiet --target-dir "$outside/packed" "${CRATES[@]/#/--package=}"

export CARGO_TARGET_DIR=$TARGET/outside
for crate in "${CRATES[@]}"; do
    mkdir "$outside/$crate"
    tar -xzmf "$outside/packed/package/$crate"-*.crate -C "$outside/$crate" --strip-components 1
done
for crate in "${CRATES[@]}"; do
    step "$crate, unpacked"
    # Two crates are built on others, which are not published yet. The rest depend on none of ours.
    case $crate in
    ai-navmesh) bases=(ai-pathing) ;;
    ai-navigation) bases=(ai-navmesh ai-pathing ai-steering) ;;
    *) bases=() ;;
    esac
    forbidden='macroquad|getrandom'
    [ ${#bases[@]} -gt 0 ] || forbidden+='|ai-[a-z]+'
    patches=()
    for base in "${bases[@]}"; do
        patches+=(--config "patch.crates-io.$base.path=\"$outside/$base\"")
    done
    for file in LICENSE-MIT LICENSE-APACHE; do
        cmp "$root/$file" "$outside/$crate/$file"
    done
    for feature in $(sed -n '/^\[features\]/,/^\[/s/^\([a-z-]*\) = .*/\1/p' "$root/$crate/Cargo.toml"); do
        [ "$feature" = default ] || grep -q "^| \`$feature\`" "$outside/$crate/README.md" ||
            fail "the README of $crate does not list the feature $feature"
    done

    # A project with this one dependency, whose only test is the README.
    mkdir -p "$outside/with-$crate/src"
    cd "$outside/with-$crate"
    echo "#![doc = include_str!(\"../../$crate/README.md\")]" >src/lib.rs
    for defaults in true false; do
        cat >Cargo.toml <<END
[package]
name = "with-$crate"
edition = "2024"

[dependencies]
$crate = { path = "../$crate", default-features = $defaults }
END
        cargo "${patches[@]}" test --doc --quiet | tee "$outside/log"
        grep -q 'ok\. [1-9][0-9]* passed' "$outside/log" || fail "the README of $crate has no example"
    done

    cd "$outside/$crate"
    cargo "${patches[@]}" tree --all-features --edges normal,build --target all --prefix none >"$outside/log"
    if tail -n +2 "$outside/log" | grep -E "^($forbidden) "; then
        fail "$crate drags in the above"
    fi
done

step "The minimum Rust version"
cd "$root"
minimum=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
CARGO_TARGET_DIR=$TARGET/minimum with_rust "$minimum" cargo check --quiet --locked --workspace

step "The launcher, installed from the last commit"
cd "$outside"
cargo install --quiet --git "file://$root" --root installed arcade
played=$(env -u DISPLAY installed/bin/arcade | grep -c '"hash"')
[ "$played" = 6 ] || fail "the launcher played $played games"
