#!/usr/bin/env bash
# Clicks a path, drops an obstacle, changes the agent, steps through the bake, and opens a level.
source "$(dirname "$0")/common.sh"

path="255 200 87" obstacle="255 159 90" eroded="255 200 87" link="255 130 220" unreachable="109 85 160"

launch lab Lab navmesh
await shows "$unreachable" 660 435 10
click 420 420
await shows "$path" 440 424 16
click 195 490 # Obstacle
click 880 500
await shows "$obstacle" 880 485 25
shot navmesh-obstacle
click 880 490
await lacks "$obstacle" 880 485 25

click 85 342 # A climb that reaches the platform
await lacks "$unreachable" 660 435 10
click 17 417 # Links down ledges
await shows "$link" 775 330 250
shot navmesh-links

click 95 202 && shot navmesh-voxels
click 157 202
await shows "$eroded" 385 432 12
shot navmesh-floors
click 45 227 && shot navmesh-regions
click 123 227 && shot navmesh-contours
click 205 227 && shot navmesh-triangles
differ navmesh-contours navmesh-triangles || fail "the stage did not change"
click 35 202 && shot navmesh-level
drag 700 300 900 340 && shot navmesh-orbit
differ navmesh-level navmesh-orbit || fail "the camera did not orbit"
click 32 22 # Quit
finish

# Saving the file adds a second storey, which no path reaches.
printf 'v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n' >"$scratch/level.obj"
launch lab Lab navmesh "$scratch/level.obj"
await lacks "$unreachable" 775 330 250
printf 'v 5 4 5\nv 5 4 9\nv 9 4 9\nv 9 4 5\nf 5 6 7 8\n' >>"$scratch/level.obj"
await shows "$unreachable" 775 330 250
shot navmesh-file
click 32 22 # Quit
finish
echo "lab navmesh: played"
