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
click 600 600
await shows "$white" 600 600
click 162 366 # Context
click 900 100
await shows "$white" 900 100
shot steering
quit

launch lab Lab formations
click 100 202 # Block
click 900 500
await shows "$blue" 900 500
shot formations
quit

launch lab Lab crowd
click 100 261 # game speed
busy 1150 360 && fail "an agent is outside the ring"
click 1150 360
await busy 1150 360
shot crowd
quit

launch lab Lab flock
click 16 183 # Rocks
await shows "58 71 89" 548 265
shot flock
quit
launch lab Lab flock-3d
click 16 183 # Pillars
await shows "58 71 89" 650 330
drag 700 400 900 450
shot flock-3d
quit
echo "lab steering: played"
