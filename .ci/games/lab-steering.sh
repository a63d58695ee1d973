#!/usr/bin/env bash
# Clicks in each steering scene, and looks for the agents where they were sent.
source "$(dirname "$0")/common.sh"

# The colours within 25 pixels of a point, one a line.
colours() { picture | pamcut $(($1 - 25)) $(($2 - 25)) 50 50 | ppmhist -noheader; }
shows() { colours "$2" "$3" | grep -E "^ *${1// / +}\s"; }
busy() { [ "$(colours "$@" | wc -l)" -gt 20 ]; }
quit() { click 32 22 && finish; }
white="255 255 255" blue="94 200 242"

launch lab Lab steering
click 552 518
await shows "$white" 552 518
click 162 382 # Context
click 808 93
await shows "$white" 808 93
shot steering
quit

launch lab Lab formations
click 100 170 # Block
click 808 433
await shows "$blue" 808 433
shot formations
quit

launch lab Lab crowd
click 100 261 # game speed
busy 1020 314 && fail "an agent is outside the ring"
click 1020 314
await busy 1020 314
shot crowd
quit

launch lab Lab flock
click 16 168 # Rocks
await shows "58 71 89" 508 233
shot flock
quit
launch lab Lab flock-3d
click 16 152 # Pillars
await shows "58 71 89" 595 289
drag 700 400 900 450
shot flock-3d
quit
echo "lab steering: played"
