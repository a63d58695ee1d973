# Shared by the scripts that play a game with real input. Source it under Xvfb.
# BIN is the folder of the built programs. Screenshots go to SHOTS, or to a temporary folder.
set -euo pipefail

scratch=$(mktemp -d)
export XDG_DATA_HOME=$scratch/data
shots=${SHOTS:-$scratch}
program=
trap '[ -z "$program" ] || kill "$program" 2>/dev/null; rm -rf "$scratch"' EXIT

fail() { echo "FAILED: $*" >&2; [ -z "${SHOTS:-}" ] || shot failed || true; exit 1; }

# Waits up to 30 seconds for a command to succeed.
await() {
    for _ in $(seq 150); do "$@" >/dev/null 2>&1 && return; sleep 0.2; done
    fail "timed out waiting for: $*"
}

# Starts a program, and waits for its window to draw.
launch() {
    "$BIN/$1" "${@:3}" &
    program=$!
    await xdotool search --onlyvisible --name "$2"
    xdotool mousemove 640 20 search --name "$2" windowmove 0 0 windowfocus
    await drawn
}

picture() { xwd -root -silent | xwdtopnm 2>/dev/null | pnmdepth 255; }
drawn() { [ "$(picture | ppmhist -noheader | wc -l)" -gt 50 ]; }
shot() { sleep 0.4; picture | pnmtopng >"$shots/$1.png" 2>/dev/null; }
press() { xdotool key "$1"; sleep 0.4; }
click() { xdotool mousemove "$1" "$2" sleep 0.3 mousedown "${3:-1}" sleep 0.15 mouseup "${3:-1}" sleep 0.4; }
drag() { xdotool mousemove "$1" "$2" sleep 0.3 mousedown 1 sleep 0.3 mousemove "$3" "$4" sleep 0.3 mouseup 1 sleep 0.3; }
gone() { ! kill -0 "$program"; }
differ() { ! cmp -s <(pngtopnm "$shots/$1.png") <(pngtopnm "$shots/$2.png"); }

# Waits for the program to end, which it must do without an error.
finish() {
    await gone
    wait "$program" || fail "the program ended with an error"
    program=
}

# Whether a colour is within some pixels of a point: `shows COLOUR X Y REACH`.
shows() {
    picture | pamcut $(($2 - $4)) $(($3 - $4)) $((2 * $4)) $((2 * $4)) | ppmhist -noheader |
        grep -E "^ *${1// / +}\s"
}
lacks() { ! shows "$@"; }
