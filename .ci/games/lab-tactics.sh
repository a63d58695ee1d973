#!/usr/bin/env bash
# Plays the perception, influence and query scenes, and looks for each effect on the screen.
source "$(dirname "$0")/common.sh"

green="123 220 138" red="255 122 122" orange="255 159 90" teal="99 230 207" best="246 224 94"

launch lab Lab perception
click 115 186 # Throw a coin
click 1200 200
await shows "$teal" 1200 200 4
shot perception-coin
click 38 186 # Move
click 800 230 # Onto a guard's patrol
await shows "$red" 775 320 260
click 330 540 # Out of sight
await shows "$orange" 600 320 260
shot perception-lost
click 112 158 && shot perception-grid
click 177 158
await shows "0 0 0" 310 80 4
shot perception-fog

click 804 22 # Influence
click 17 234 # Units stand still
click 1150 480
await shows "$green" 1100 440 160
click 147 183 && shot influence-front
click 17 234
click 53 208 # Lost target
click 900 120
await shows "$orange" 900 120 4
sleep 2
shot influence-occupancy

click 875 22 # Queries
await shows "$green" 620 392 30 # The claim of an agent that is already in cover
shot queries-cover
click 96 202 && shot queries-flank
click 158 202 && shot queries-search
differ queries-flank queries-search || fail "the query did not change"
click 212 202 # File
drag 930 268 780 380
await shows "$red" 780 380 4
shot queries-file
click 32 22 # Quit
finish

# Saving the file widens the ring of candidates. With no tests, all have the best score.
ring() { echo "Query(generator: Ring(around: Target, radius: $1, count: 4), tests: [])" >"$scratch/query.ron"; }
ring 2
launch lab Lab queries "$scratch/query.ron"
await lacks "$best" 723 268 8
ring 10
await shows "$best" 723 268 8
click 32 22 # Quit
finish
echo "lab tactics: played"
