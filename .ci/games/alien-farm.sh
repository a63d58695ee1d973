#!/usr/bin/env bash
# Plays the tutorial with real keys and clicks, and reads what happened back from the quick save.
source "$(dirname "$0")/common.sh"
game=$(dirname "$0")/../../demos/alien-farm
save=$XDG_DATA_HOME/game-ai/alien-farm/quick.save

# A figure from the quick save.
saved() { "$BIN/alien-farm" sim --load "$save" --ticks 0 2>/dev/null | grep -oP "\"$1\":\K[0-9.]+"; }
# Saves, and says whether the saved figure matches a pattern.
shows() { xdotool key F5 && [[ $(saved "$1") =~ ^$2$ ]]; }

mkdir "$scratch/assets"
launch alien-farm "Alien Farm" --seed 3 --assets "$scratch/assets"
click 415 541 # Tutorial
press Return
click 813 440 # An alien.
press 2
click 900 500 # Dry ground, which is refused.
shot farm-refused
click 1020 255 # The swamp.
await shows farms 1
click 1020 255 3
await shows farmers 1
click 750 425
click 492 415 3 # The crystals.
await shows miners 1
press 1
click 800 560
await shows houses 1
press n
press b
await shows expected "[246]"
press F1
shot farm-inspector

# An edit to the mood file reaches the running game, and a mistake leaves it in force.
sed 's/happy + 0.1 \* normal - sad/1/' "$game/assets/mood.fll" >"$scratch/assets/mood.fll"
await shows happiness 1.0
echo "rule: if job is odd then happy is more" >>"$scratch/assets/mood.fll"
sleep 2
shot farm-mistake
press p
rm "$save"
await shows happiness 1.0

# Loading brings back the saved tick.
ticks=$(saved ticks)
press p
press F9
press Return # Discard and load
rm "$save"
await shows ticks "$ticks"
echo "alien-farm: played"
