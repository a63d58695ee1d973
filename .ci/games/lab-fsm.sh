#!/usr/bin/env bash
# Drags the wolf and a carrot of the decisions scene, and reads the diagrams back by their colours.
source "$(dirname "$0")/common.sh"

# Whether the rectangle at X Y of WIDTH HEIGHT has a pixel of the colour "R G B".
shows() { picture | pamcut "$2" "$3" "$4" "$5" | ppmhist -noheader | grep -E "^ *${1// /\\s+}\\s"; }
blue="94 200 242" green="123 220 138"

cp demos/lab/assets/rabbit-tree.ron "$scratch/tree.ron"
launch lab Lab decisions "$scratch/tree.ron"
await shows "$blue" 300 188 190 56 # Graze
drag 47 418 125 340 # The third carrot, to the rabbit
await shows "$green" 344 440 60 16 # Eat 3
shot decisions-calm
click 90 524 # Thump
await shows "$blue" 570 114 180 58 # Freeze
drag 235 243 150 315 # The wolf, to the rabbit
await shows "$blue" 570 188 180 56 # Flee
await shows "$blue" 1100 260 130 34 # Panicked
await shows "$green" 344 511 60 16 # Run
await shows "$blue" 838 428 18 16 # Do Run
shot decisions-alarmed
echo "Sequence([Check(WolfClose), Do(Fly)])" >"$scratch/tree.ron"
await shows "255 122 122" 10 190 250 14 # The error
shot decisions-broken
echo "Forever(Do(Rest))" >"$scratch/tree.ron"
short() { ! shows "$blue" 838 428 18 16; }
await short
click 32 22 # Quit
finish
echo "lab decisions: played"

# The campers of the planning scene start their plans, and then their river freezes.
launch lab Lab planning
await shows "$blue" 294 100 250 60 # GOAP's first step
await shows "$blue" 571 100 250 60 # HTN's
click 17 214 # The river is frozen
click 70 352 # Begin a new day
await shows "255 122 122" 294 300 250 200 # Why GOAP has no plan to eat
shot planning-frozen
click 32 22 # Quit
finish
echo "lab planning: played"
