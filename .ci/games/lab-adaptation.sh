#!/usr/bin/env bash
# Changes the player's style in the adaptation scene, and picks a pilot from the Pareto front.
source "$(dirname "$0")/common.sh"

# Whether the rectangle at X Y of WIDTH HEIGHT has any of the lab's green.
green() { picture | pamcut "$@" | ppmhist -noheader | awk '$1" "$2" "$3 == "123 220 138" { n++ } END { exit !n }'; }

launch lab Lab adaptation
! green 300 102 100 18 || fail "flanking works against a rusher"
click 112 158 # Sniper
await green 300 102 100 18
shot adaptation
click 32 22 # Quit
finish

launch lab Lab pareto
click 470 130 # The fast end of the front
await green 330 80 290 170
shot pareto
click 32 22 # Quit
finish
echo "lab adaptation and pareto: played"
