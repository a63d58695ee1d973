#!/usr/bin/env bash
# Lets the evolution scene run to its verdict, picks a pilot from the grid, and starts again.
source "$(dirname "$0")/common.sh"

# How many pixels of the rectangle at X Y of WIDTH HEIGHT have the colour "R G B".
count() { picture | pamcut "$2" "$3" "$4" "$5" | ppmhist -noheader | awk -v c="$1" '$1" "$2" "$3 == c { n = $5 } END { print n + 0 }'; }
shows() { [ "$(count "$@")" -gt 0 ]; }
gold="255 200 87" green="123 220 138" ground="11 16 23"

launch lab Lab genetic
await shows "$gold" 10 224 250 36 # The winner's score
shot genetic-tuned
! shows "$green" 290 406 980 196 || fail "a pilot flies before one is chosen"
click 1040 270 # A cell
await shows "$green" 290 406 980 196
shot genetic-chosen
empty=$(count "$ground" 975 80 290 290)
click 116 142 # Pause
click 55 142 # Start again
[ "$(count "$ground" 975 80 290 290)" -gt $((empty + 15000)) ] || fail "the grid was not emptied"
shot genetic-empty
click 60 168 # The classic recipe
click 116 142 # Pause
await shows "$gold" 290 406 980 196 # A tuned flight
shot genetic-classic
click 32 22 # Quit
finish
echo "lab genetic: played"
