#!/usr/bin/env bash
# Plays with real keys and clicks, and reads what happened back from the quick save.
source "$(dirname "$0")/common.sh"
save=$XDG_DATA_HOME/game-ai/pheromone-shooter/quick.save

# A figure from the quick save.
saved() { "$BIN/pheromone-shooter" sim --load "$save" --ticks 0 2>/dev/null | grep -oP "\"$1\":\K[0-9]+"; }

launch pheromone-shooter "Pheromone Shooter" --seed 3
shot shooter-start
press Return
xdotool mousemove 900 300 keydown d mousedown 1 sleep 2 keyup d mouseup 1
press F1
press p
press F5
await test -s "$save"
shot shooter-inspector
ticks=$(saved ticks)
[ "$ticks" -gt 10 ] || fail "the game did not run"
[ "$(saved ammo)" -lt 180 ] || fail "the mouse did not shoot"
rm "$save"
press F5
await test -s "$save"
[ "$(saved ticks)" = "$ticks" ] || fail "the game ran while paused"
press F9
press Escape
shot shooter-menu
click 820 475 # Quit
finish

"$BIN/pheromone-shooter" shot "$shots/shooter-shot.png" --ticks 300 --inspect
[ "$(pngtopnm "$shots/shooter-shot.png" | ppmhist -noheader | wc -l)" -gt 500 ] || fail "shot is blank"
echo "pheromone-shooter: played"
