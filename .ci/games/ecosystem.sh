#!/usr/bin/env bash
# Paints, slides and inspects with real input, and reads what happened back from the quick save.
source "$(dirname "$0")/common.sh"
save=$XDG_DATA_HOME/game-ai/ecosystem/quick.save

# What `sim` says of the quick save, under any further options.
report() { "$BIN/ecosystem" sim --load "$save" --ticks 0 "$@" 2>/dev/null; }
saved() { report | grep -oP "\"$1\":\K[0-9]+"; }
quick_save() { rm -f "$save"; press F5; await test -s "$save"; }
# Whether a new quick save has more of something than this.
has_over() { quick_save; [ "$(saved "$1")" -gt "$2" ]; }
# The pixels of one colour in a box of the window: left, top, width, height, and "R G B".
pixels() { picture | pnmcut "$1" "$2" "$3" "$4" | ppmhist -noheader | awk -v c="$5" '$1" "$2" "$3 == c { n = $5 } END { print n + 0 }'; }
shows() { [ "$(pixels "$@")" -gt 20 ]; }
wet() { picture | pnmcut 570 150 20 20 | ppmhist -noheader | awk '$3 > $1 + 40 { n++ } END { exit !n }'; }

mkdir "$scratch/assets"
launch ecosystem Ecosystem --seed 3 --assets "$scratch/assets" --set size=36 --set water=0 --set rock=0 \
    --set plants=900 --set grazers=0 --set predators=0
shot ecosystem-start
press Return
click 770 360
await shows 960 10 310 200 "92 181 76" # The bar of a thriving plant.
shot ecosystem-plant

press 2
drag 520 140 640 180
press 6
await wet
click 700 450
click 165 429 # Predators
click 900 620
click 90 488 # The slider of perception
await has_over predators 0
[ "$(saved grazers)" -gt 0 ] || [ "$(saved kills)" -gt 0 ] || fail "no grazer was painted"
[ "$(report)" != "$(report --set perception=1)" ] || fail "the slider did nothing"
[ "$(report)" = "$(report --set cohesion=1)" ] || fail "another slider moved"
press F1
shot ecosystem-painted

echo "rule: nonsense" >"$scratch/assets/desires.fll"
await shows 330 595 220 50 "236 240 220" # The text of the error.
shot ecosystem-error
await has_over ticks "$(saved ticks)"
press Escape # Puts the brush down
press Escape
shot ecosystem-menu
click 815 450 # Quit
finish
echo "ecosystem: played"
