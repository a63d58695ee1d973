#!/usr/bin/env bash
# Plays the colony with real keys and clicks, and reads what happened back from the quick save.
source "$(dirname "$0")/common.sh"
save=$XDG_DATA_HOME/game-ai/lab/quick.save

figure() { "$BIN/lab" sim --load "$save" --ticks 0 2>/dev/null | grep -oP "\"$1\":\K[0-9]+"; }
# Saves, and compares a figure of the save: `now walls -gt 5`.
now() { press F5 && [ "$(figure "$1")" "$2" "$3" ]; }
# Whether the story's gold headings are showing.
has_story() { picture | pamcut 890 60 120 100 | ppmhist -noheader | grep -E '^ *255 +200 +87\s'; }

launch lab Lab colony --seed 2 --set units=150 --set size=128
shot colony-start
press Return
await now ticks -gt 0
walls=$(figure walls)

press 2
drag 760 200 760 500
await now walls -gt "$walls"
press 3
drag 560 20 1000 640
await now walls -lt "$walls"
walls=$(figure walls)

press 1
press a
await has_story
click 150 450 3 # on the minimap
await now marching -gt 100
shot colony-march
press d
await now marching -eq 0

# A wall that is built after a save is gone once that is loaded.
press 2
drag 760 200 760 500
sleep 0.5
press F9
press Return # Discard and load
rm "$save"
await now walls -eq "$walls"
press Escape
shot colony-menu
click 820 482 # Quit
finish

"$BIN/lab" shot "$shots/colony-shot.png" --load "$save" --ticks 30 --inspect
[ "$(pngtopnm "$shots/colony-shot.png" | ppmhist -noheader | wc -l)" -gt 500 ] || fail "shot is blank"
echo "lab colony: played"
