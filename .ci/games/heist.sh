#!/usr/bin/env bash
# Plays with real keys and clicks, reads what happened back from the quick save, and sees both endings.
source "$(dirname "$0")/common.sh"
data=$XDG_DATA_HOME/game-ai/heist

# A field of the quick save.
saved() { "$BIN/heist" sim --load "$data/quick.save" --ticks 0 2>/dev/null | grep -oP "\"$1\":\K(\[[^]]*\]|[^,}]+)"; }
quick_save() { rm -f "$data/quick.save"; xdotool key F5; await test -s "$data/quick.save"; }
# Where the thief is, to the nearest half-metre.
thief() { saved thief | tr -d '[]' | awk -F, '{ printf "%.0f %.0f", 2 * $1, 2 * $3 }'; }
# The end screen's button is the only large patch of the accent colour.
has_ended() { [ "$(picture | pamcut 340 200 600 320 | ppmhist -noheader | awk '$1 == 255 && $2 == 201 && $3 == 77 { print $5 }')" -gt 1500 ]; }

launch heist Heist --seed 1
shot heist-start
press Return
quick_save
start=$(thief)
xdotool keydown d sleep 0.6 keyup d
quick_save
walked=$(thief)
[ "${walked% *}" -gt "${start% *}" ] || fail "D did not walk east: $start, then $walked"
click 600 420
xdotool key c
click 700 450 3
shot heist-hint
press F1
press p
quick_save
shot heist-inspector
clicked=$(thief)
[ "${clicked#* }" -lt "${walked#* }" ] || fail "the click did not walk north: $walked, then $clicked"
[ "$(saved coins)" = 4 ] || fail "the right click threw no coin"
kill "$program"
wait "$program" || true

# Each ending, from a save that is made a moment before it.
for ending in won:0 lost:9; do
    options=(--seed 1 --bot reckless --set "guards=${ending#*:}")
    result=$("$BIN/heist" sim "${options[@]}" 2>/dev/null)
    grep -q "\"outcome\":\"${ending%:*}\"" <<<"$result" || fail "expected ${ending%:*}: $result"
    ticks=$(grep -oP '"ticks":\K[0-9]+' <<<"$result")
    "$BIN/heist" sim "${options[@]}" --ticks $((ticks - 10)) --save "$scratch/end.save" &>/dev/null
    launch heist Heist --load "$scratch/end.save"
    press Return
    await has_ended
    shot "heist-${ending%:*}"
    kill "$program"
    wait "$program" || true
done
program=
echo "heist: played"
