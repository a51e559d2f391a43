# A test has SCIP solve the exported models.
scip_home="$TOOLS/scip-10.0"
if [ ! -x "$scip_home/bin/scip" ] && command -v micromamba >/dev/null; then
  micromamba create --yes --quiet --prefix "$scip_home" --channel conda-forge 'scip=10.0.*'
fi
if [ -x "$scip_home/bin/scip" ]; then
  # Only scip itself goes on the PATH, not the tools that it came with.
  mkdir -p "$TOOLS/bin"
  ln -sf "$scip_home/bin/scip" "$TOOLS/bin/scip"
  export PATH="$TOOLS/bin:$PATH"
elif ! command -v scip >/dev/null; then
  echo "neither scip nor micromamba is installed, so the test of exported models will be skipped"
fi
