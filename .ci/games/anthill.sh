#!/usr/bin/env bash
# Plays alone and assisted with real keys and clicks, and reads what happened from the quick save.
source "$(dirname "$0")/common.sh"
folder=$XDG_DATA_HOME/game-ai/anthill

# Whether the first figure of this name in a new quick save passes a test, as in `has army -eq 4`.
has() {
    rm -f "$folder/quick.save"
    xdotool key F5
    await test -s "$folder/quick.save"
    local figures
    figures=$("$BIN/anthill" sim --load "$folder/quick.save" --ticks 0 | grep -oP "\"$1\":\K[0-9]+")
    [ "${figures%%$'\n'*}" "$2" "$3" ]
}
with() { xdotool keydown "$1" sleep 0.2; "${@:2}"; xdotool keyup "$1"; }

launch anthill Anthill --seed 3 --set teams=advanced,blank
press Return
drag 280 80 460 240
with ctrl press 1
click 700 600 # Bare ground, which drops the selection
press 1
click 445 190 3 # Water
with shift click 700 360 3
xdotool key equal sleep 0.3 key equal
shot anthill-single
await has water -ge 10
press e
await has speed -eq 1
await has ordered -eq 0 # The field is empty, and the queued walk is over
has water_gathered -eq 25 2>/dev/null || fail "the field was not gathered"

press Escape
click 416 516 # Set up
click 170 59  # Assisted
click 70 203  # Add a team
shot anthill-set-up
click 78 690 # Start
press Return # Discard the first game
await test -s "$folder/set-up"
await has plans -gt 0
press p
drag 270 70 1250 650
press h
press F1
press p
await has ordered -ge 1
shot anthill-assisted
press s
await has ordered -eq 0
press Escape
click 820 474 # Quit
finish

echo "size = [400, 400]
anthills = [[100, 100]]
food = [{ at = [170, 100], units = 2 }]" >"$scratch/crumbs.toml"
launch anthill Anthill --seed 1 --map "$scratch/crumbs.toml" --set teams=basic --set new_fields=false --set mode=simulation
press Return
await grep -r "Red won" "$folder/games"
shot anthill-results
echo "anthill: played"
