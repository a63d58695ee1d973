#!/usr/bin/env bash
# Opens games from the launcher with a real click and by their keys, and comes back.
source "$(dirname "$0")/common.sh"

launch arcade "Game AI arcade"
shot arcade
click 105 318 # Open, on the Pheromone Shooter
press Return
press F5
await test -s "$XDG_DATA_HOME/game-ai/pheromone-shooter/quick.save"
press Escape
click 820 475 # Quit, which leads back to the launcher
xdotool mousemove 640 20
shot arcade-again
gone 2>/dev/null && fail "leaving a game closed the launcher"
differ arcade arcade-again && fail "the launcher did not come back"
press 5
press Return
press F5
await test -s "$XDG_DATA_HOME/game-ai/ecosystem/quick.save"

played=$(env -u DISPLAY "$BIN/arcade" 2>/dev/null | grep -c '"hash"')
[ "$played" = 6 ] || fail "with no display, bots played $played games"
echo "arcade: played"
