#!/usr/bin/env bash
# Plays rock-paper-scissors by mouse and by key.
source "$(dirname "$0")/common.sh"

launch lab Lab habits
shot habits-start
click 340 80 # Rock
xdotool mousemove 640 20
shot habits-clicked
differ habits-start habits-clicked || fail "the button did nothing"
xdotool key --delay 120 p s r p s r p s r p s r r p s
shot habits-played
differ habits-clicked habits-played || fail "the keys did nothing"
click 32 22 # Quit
finish
echo "lab habits: played"
