#!/usr/bin/env bash
# Drags an input of the fuzzy scene, gives it type-2 sets, and saves its rule file while it runs.
source "$(dirname "$0")/common.sh"

cp demos/lab/assets/weapon.fll "$scratch/rules.fll"
launch lab Lab fuzzy "$scratch/rules.fll"
xdotool mousemove 130 700
shot fuzzy-start
drag 520 130 400 130
xdotool mousemove 130 700
shot fuzzy-dragged
differ fuzzy-start fuzzy-dragged || fail "dragging changed nothing"
click 17 316 # Type-2 sets
xdotool mousemove 130 700
shot fuzzy-type-2
differ fuzzy-dragged fuzzy-type-2 || fail "type-2 sets changed nothing"
sed -i 's/is okay/is ok/' "$scratch/rules.fll"
shot fuzzy-broken
differ fuzzy-type-2 fuzzy-broken || fail "the saved file was not read"
click 32 22 # Quit
finish
echo "lab fuzzy: played"
