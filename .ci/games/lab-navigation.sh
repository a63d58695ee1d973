#!/usr/bin/env bash
# Shuts a door and sends the squad on both kinds of map, and looks for each on the screen.
source "$(dirname "$0")/common.sh"

red="255 122 122" blue="94 200 242"
# The chaser is red too, but cannot be at both ends of the door.
is_shut() { shows "$red" 682 132 2 && shows "$red" 682 176 2; }

play() {
    is_shut >/dev/null && fail "$1: the door starts shut"
    click 682 152
    await is_shut
    click 450 382
    await shows "$blue" 450 382 70
    shot "navigation-$1"
}

launch lab Lab navigation
play grid
click 102 158 # Polygons
play polygons
click 32 22 # Quit
finish
echo "lab navigation: played"
