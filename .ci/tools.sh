# Shared by .ci/run and .ci/full, which source it from the root of the project.

DATA=${DATA:-../shared/data}
TARGET=${CARGO_TARGET_DIR:-$PWD/target}
# The library crates of the workspace. `.ci/engines.sh` checks ai-bevy, which is outside it.
CRATES=()
for crate in ai-*; do
    [ "$crate" = ai-bevy ] || CRATES+=("$crate")
done

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# Installs whichever of these Debian packages are missing.
need_packages() {
    local missing=() sudo=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs what the games need to build, and to be played with no screen.
need_display() {
    need_packages xvfb xauth xdotool x11-apps netpbm libgl1 libgl1-mesa-dri libglx-mesa0 \
        libx11-6 libxi6 libxkbcommon0 libasound2-dev x11-xserver-utils x11-xkb-utils
}

# Runs scripts of .ci/games on the debug programs, each on a display of its own.
play_scripts() {
    for script in "$@"; do
        # Without `-noreset`, the server restarts as each xdotool leaves, and can turn a starting game away.
        BIN=$TARGET/debug xvfb-run -a -s "-screen 0 1280x720x24 -noreset" bash "$script"
    done
}

# Runs a command with a toolchain that can build for a target: rustup's, or else this version of
# conda-forge's. Usage: with_target TARGET VERSION COMMAND...
with_target() {
    local toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/game-ai-rust-$2-$1
    if [ ! -x "$toolchain/bin/cargo" ] && rustup target add "$1" 2>/dev/null; then
        "${@:3}"
        return
    fi
    [ -x "$toolchain/bin/cargo" ] || micromamba create -y -q -p "$toolchain" -c conda-forge "rust=$2" "rust-std-$1=$2"
    PATH=$toolchain/bin:$PATH "${@:3}"
}

with_wasm() { with_target wasm32-unknown-unknown 1.96.0 "$@"; }

# Runs a command with this version of Rust: rustup's, or else conda-forge's.
with_rust() {
    local toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/game-ai-rust-$1
    if [ ! -x "$toolchain/bin/cargo" ] && rustup toolchain install --profile minimal "$1" 2>/dev/null; then
        rustup run "$@"
        return
    fi
    [ -x "$toolchain/bin/cargo" ] || micromamba create -y -q -p "$toolchain" -c conda-forge "rust=$1"
    PATH=$toolchain/bin:$PATH "${@:2}"
}
