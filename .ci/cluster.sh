#!/usr/bin/env bash
# Runs demos/cluster with three ranks on loopback, and holds it to what `tune` prints alone.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/tools.sh

need_packages mpich libmpich-dev libclang-dev
package=(--manifest-path demos/cluster/Cargo.toml)
cargo fmt "${package[@]}" --check
cargo clippy --quiet --locked "${package[@]}" --target-dir "$TARGET/cluster" -- -D warnings
cargo build --quiet --locked "${package[@]}" --target-dir "$TARGET/cluster"
cargo build --quiet -p ai-genetic --example tune

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
fail() { echo "FAILED: $*" >&2; cat "$scratch/log" >&2; exit 1; }
alone() { "$TARGET/debug/examples/tune" "$@" 2>"$scratch/log"; }
ranks() {
    UCX_TLS=self,sm timeout 120 mpiexec.mpich -launcher fork -hosts 127.0.0.1 -localhost 127.0.0.1 \
        -n "$1" "$TARGET/cluster/debug/cluster" "${@:2}" 2>"$scratch/log" </dev/null
}

# A bowl with noise from the trial seed. It notes each answer, and dies after LIFE of them.
bowl='$| = 1; open my $calls, ">>", "$ARGV[0]/calls-$$";
    while (<STDIN>) {
        exit 3 if $ENV{LIFE} && $. > $ENV{LIFE};
        my ($seed, @genes) = split; my $sum = $seed % 100 / 100;
        $sum += ($_ - 1) ** 2 for @genes;
        print $calls "\n"; print "$sum\n";
    }'

for algo in ga "cmaes --noisy"; do
    read -ra options <<<"--algo $algo --dims 4 --min -5 --max 5 --evals 1050 --seed 7 --trial-seed"
    program=(-- perl -e "$bowl" "$scratch")
    expected=$(alone "${options[@]}" "${program[@]}")
    for count in 1 2 3; do
        rm -f "$scratch"/calls-*
        [ "$(ranks $count "${options[@]}" "${program[@]}")" = "$expected" ] || fail "$algo on $count ranks"
        [ "$(cat "$scratch"/calls-* | wc -l)" = 1050 ] || fail "$count ranks did not keep to the budget"
    done
    [ "$(find "$scratch" -name 'calls-*' -size +0 | wc -l)" = 2 ] || fail "two ranks should share the work"

    options+=(--checkpoint "$scratch/${algo%% *}.tune")
    ! LIFE=170 ranks 3 "${options[@]}" "${program[@]}" >/dev/null || fail "a dead program went unnoticed"
    grep -q 'on rank [12], `perl` ended' "$scratch/log" || fail "the message does not name the rank"
    [ "$(ranks 3 "${options[@]}" "${program[@]}")" = "$expected" ] || fail "$algo resumed to another result"
    grep -q 'resuming after [1-3][0-9][0-9] ' "$scratch/log" || fail "$algo did not resume"
done

# Named genes, two objectives and a constraint.
cat >"$scratch/space.toml" <<'END'
gene = [
    { name = "speed", type = "real", min = 0.1, max = 10, log = true },
    { name = "guards", type = "integer", min = 1, max = 9 },
    { name = "weapon", type = "choice", options = ["bow", "sword"] },
]
END
options=(--algo nsga2 --space "$scratch/space.toml" --objectives threat:max,cost --constraints 1 --evals 450)
program=(-- perl -ane 'BEGIN { $| = 1 } print join(" ", $F[0] * $F[1], $F[1] + length $F[2], $F[0] - 5), "\n"')
expected=$(alone "${options[@]}" "${program[@]}")
[ "$(ranks 3 "${options[@]}" "${program[@]}")" = "$expected" ] || fail "nsga2 on 3 ranks"
echo "cluster: one, two and three ranks agree with tune"
