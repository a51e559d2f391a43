#!/usr/bin/env bash
# Prints the processor time of the disjunctive method, and of SCIP on the same model.
#
#   micromamba create -n scip -c conda-forge 'scip=10.0.*'
#   micromamba run -n scip bench/peers/scip.sh FILE K [SECONDS]
#
# SCIP runs with its defaults, and without its nonlinear heuristics, which is often quicker.
set -euo pipefail
data=$(realpath "$1") k=$2 limit=${3:-60}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
go build -C "$(dirname "$0")/../.." -o "$work/exactclust" ./cmd/exactclust
cd "$work"

# cpu_seconds runs a command with its output in the file "output", and prints its processor time.
cpu_seconds() {
  local TIMEFORMAT='%U %S'
  { time "$@" >output; } 2>&1 | awk 'END { printf "%.3f", $1 + $2 }'
}

time_scip() {
  seconds=$(cpu_seconds scip -c "set timing clocktype 1 set limits time $limit $2 read $1 optimize quit")
  awk -v seconds="$seconds" '
    /^SCIP Status/ { solved = /optimal solution found/ }
    /^Primal Bound/ { cost = $4 }
    END { printf "%s s%s, cost %s", seconds, solved ? "" : " (not closed)", cost + 0 < 1e20 ? sprintf("%.7g", cost) : "none" }' output
}

echo "| objective | exactclust | SCIP | SCIP without NLP | SCIP without NLP, big-M |"
echo "|---|---|---|---|---|"
for objective in kmeans euclidean; do
  problem=("$data" -k "$k" --objective "$objective" --quiet)
  seconds=$(cpu_seconds ./exactclust solve "${problem[@]}" --method disjunctive --require-optimal --json)
  cost=$(grep -o '"cost": *[^,]*' output | head -1 | cut -d: -f2)
  ./exactclust export "${problem[@]}" -o indicator.lp
  ./exactclust export "${problem[@]}" --big-m -o big-m.lp
  printf '| %s | %s s, cost %.7g | %s | %s | %s |\n' "$objective" "$seconds" "$cost" "$(time_scip indicator.lp "")" \
    "$(time_scip indicator.lp "set nlp disable TRUE")" "$(time_scip big-m.lp "set nlp disable TRUE")"
done
