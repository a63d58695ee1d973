#!/usr/bin/env bash
# Paints a wall and tries each method on the grid, and then drags a polygon.
source "$(dirname "$0")/common.sh"

launch lab Lab grid
sleep 1
shot grid-jumps
drag 700 150 700 560
sleep 1
shot grid-painted
differ grid-jumps grid-painted || fail "painting changed nothing"
for button in astar:25:202 hierarchy:156:202 index:36:230 flow:95:230; do
    IFS=: read -r method x y <<<"$button"
    click "$x" "$y"
    sleep 1.5
    shot "grid-$method"
done
differ grid-index grid-flow || fail "choosing a method changed nothing"
click 32 22 # Quit
finish

launch lab Lab polygons
shot polygons-start
drag 790 425 720 265
shot polygons-dragged
differ polygons-start polygons-dragged || fail "dragging changed nothing"
click 32 22
finish
echo "lab pathing: played"
