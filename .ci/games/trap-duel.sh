#!/usr/bin/env bash
# Edits and saves a map with real clicks, and plays a short match on it with real keys.
source "$(dirname "$0")/common.sh"
data=$XDG_DATA_HOME/game-ai/trap-duel

# Whether a fresh quick save's report holds some text.
reports() {
    rm -f "$data/quick.save"
    press F5
    "$BIN/trap-duel" sim --load "$data/quick.save" --ticks 0 2>/dev/null | grep -qP "$1"
}

launch trap-duel "Trap Duel" --seed 3 --set arena=courtyard --set rounds=2 --set round_seconds=4
shot duel-start
click 753 527 # Map editor
drag 378 158 378 243
click 42 476 # Token spot
click 336 115
click 336 158
click 205 18 # Undo
click 87 18  # New
click 455 408
shot duel-discard
press Escape
click 478 18 # Save
map=$data/maps/courtyard.map
await test -s "$map"
shot duel-editor
[ "$(tail -1 "$map")" = "  3  1  2" ] || fail "the first spot was not kept, or the second not undone"
[ "$(sed -n 21,23p "$map" | cut -c12 | tr -d '\n')" = 333 ] || fail "the drag did not paint a hedge"

xdotool mousemove 336 115 sleep 0.2 click --repeat 4 4
shot duel-zoomed
differ duel-editor duel-zoomed || fail "the wheel did not zoom"
click 536 18 # Play
shot duel-countdown
reports '"ticks":0,' || fail "the round did not wait for the count"
xdotool keydown d key F1
await reports '"tile":\[([2-9]|[1-9][0-9]),1\]'
xdotool keyup d
shot duel-inspector
xdotool key equal key equal
await reports '"rounds_played":1'
await test -s "$data/profile" # Each round is stored as it ends.
shot duel-interval
press Return
await reports '"rounds_learnt":2'
press Return
await test -s "$data/high-scores"
shot duel-over
click 624 395 # Quit
finish
echo "trap-duel: played"
