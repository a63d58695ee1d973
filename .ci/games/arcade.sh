#!/usr/bin/env bash
# Opens a game from the launcher with real input, and comes back.
source "$(dirname "$0")/common.sh"

launch arcade "Game AI arcade"
shot arcade
press 1
press Return
press F5
await test -s "$XDG_DATA_HOME/game-ai/pheromone-shooter/quick.save"
press Escape
click 820 475 # Quit, which leads back to the launcher
shot arcade-again
gone 2>/dev/null && fail "leaving a game closed the launcher"
differ arcade arcade-again && fail "the launcher did not come back"

env -u DISPLAY "$BIN/arcade" 2>/dev/null | grep -q '"game":"pheromone-shooter"' || fail "no demonstration without a display"
echo "arcade: played"
