#!/usr/bin/env bash
# What the shell does for every game: a scaled display, an AZERTY keyboard, a pointer that leaves the
# window, orders in a pause, and the autosave. It needs a display larger than the window.
[ -n "${LARGE_DISPLAY:-}" ] || LARGE_DISPLAY=1 exec xvfb-run -a -s "-screen 0 2560x1440x24 -noreset" bash "$0"
source "$(dirname "$0")/common.sh"
data=$XDG_DATA_HOME/game-ai/ecosystem
picture() { xwd -name "$window" -silent | xwdtopnm 2>/dev/null | pnmdepth 255; }

quick_save() { rm -f "$data/quick.save"; xdotool key F5; await test -s "$data/quick.save"; }
figure() { "$BIN/ecosystem" sim --load "$data/$1.save" --ticks 0 2>/dev/null | grep -oP "\"$2\":\K[0-9]+"; }
# The minimap, which shows where the camera is.
minimap() { picture | pamcut 272 10 160 110 | cksum; }

window=Ecosystem
setxkbmap fr
launch ecosystem "$window" --seed 3 --set water=0 --set rock=0 --set plants=300 --set grazers=20 --set predators=0
press Return
press p
press Tab
quick_save
ticks=$(figure quick ticks)
press egrave # The 7 key, for predators
click 700 400
click 142 488 # The number beside a slider
xdotool key p sleep 0.2 key Escape sleep 0.2
quick_save
[ "$(figure quick predators)" -gt 0 ] || fail "a stroke in a pause was not saved"
[ "$(figure quick ticks)" = "$ticks" ] || fail "typing into a slider resumed the game"

xdotool mousemove 700 400 sleep 0.1 click --repeat 8 --delay 10 4 sleep 0.3
before=$(minimap)
xdotool mousemove 1278 300 sleep 0.2 mousemove 1400 300 sleep 0.3
after=$(minimap)
[ "$after" != "$before" ] || fail "the edge did not scroll"
sleep 0.4
[ "$(minimap)" = "$after" ] || fail "the map scrolled after the pointer had left"
xdotool mousemove 700 400 key Escape sleep 0.3 key Escape sleep 0.3
click 815 450 # Quit
finish
cmp "$data/quick.save" "$data/auto.save" || fail "leaving did not autosave"

launch ecosystem "$window" --seed 4 --set size=20 --set plants=100 --set grazers=5
press Return
press F9
shot screens-question
press Escape
quick_save
[ "$(figure quick seed)" = 4 ] || fail "F9 discarded the game without asking"
press Escape
click 615 450 # Load
shot screens-slots
click 412 475 # The autosave
press Return
quick_save
[ "$(figure quick seed) $(figure auto seed)" = "3 3" ] || fail "the autosave was not loaded, or was replaced"
press Escape
click 615 450 # Load
click 494 432 # Delete, on the quick save
[ -s "$data/quick.save" ] || fail "a save was deleted without a question"
click 415 393 # Delete
await test ! -e "$data/quick.save"
kill "$program"
wait "$program" || true

"$BIN/trap-duel" shot "$shots/screens-scale-1.png" --ticks 300 --inspect
xrdb -nocpp -merge <<<"Xft.dpi: 192"
"$BIN/trap-duel" shot "$shots/screens-scale-2.png" --ticks 300 --inspect
thumbnail() { pngtopnm "$shots/screens-scale-$1.png" | pamscale -width 160 -height 90 | ppmtopgm; }
# Text is hinted differently at each scale, so even a right picture scores only about 32 dB.
likeness=$(pnmpsnr -machine <(thumbnail 1) <(thumbnail 2))
awk "BEGIN { exit !($likeness > 27) }" || fail "the picture differs at scale 2: $likeness dB"

window="Trap Duel"
launch trap-duel "$window" --set arena=courtyard
click 1506 1054 # Map editor
click 756 316
click 956 36 # Save
map=$XDG_DATA_HOME/game-ai/trap-duel/maps/courtyard.map
await test -s "$map"
[ "$(sed -n 21p "$map" | cut -c12)" = 3 ] || fail "at scale 2, the click painted another tile"
echo "screens: played ($likeness dB at scale 2)"
