#!/usr/bin/env bash
# Times the disjunctive method against SCIP on the same model, and prints a table.
#
#   micromamba create -n scip -c conda-forge 'scip=10.0.*'
#   micromamba run -n scip bench/peers/scip.sh FILE K [SECONDS]
#
# SCIP runs twice: with its defaults, and without its nonlinear heuristics, which is often quicker.
set -euo pipefail
data=$(realpath "$1") k=$2 limit=${3:-60}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
go build -C "$(dirname "$0")/../.." -o "$work/exactclust" ./cmd/exactclust
cd "$work"
TIMEFORMAT=%R

time_scip() {
  seconds=$({ time scip -c "set limits time $limit $1 read model.lp optimize quit" >scip.log; } 2>&1)
  awk -v seconds="$seconds" '
    /^SCIP Status/ { solved = /optimal solution found/ }
    /^Primal Bound/ { cost = $4 }
    END { printf "%s s%s, cost %s", seconds, solved ? "" : " (not closed)", cost + 0 < 1e20 ? sprintf("%.7g", cost) : "none" }' scip.log
}

echo "| objective | exactclust, whole process | SCIP | SCIP without NLP |"
echo "|---|---|---|---|"
for objective in kmeans euclidean; do
  problem=("$data" -k "$k" --objective "$objective" --quiet)
  seconds=$({ time ./exactclust solve "${problem[@]}" --method disjunctive --require-optimal --json >result.json; } 2>&1)
  cost=$(grep -o '"cost": *[^,]*' result.json | head -1 | cut -d: -f2)
  ./exactclust export "${problem[@]}" -o model.lp
  printf '| %s | %s s, cost %.7g | %s | %s |\n' "$objective" "$seconds" "$cost" "$(time_scip "")" "$(time_scip "set nlp disable TRUE")"
done
