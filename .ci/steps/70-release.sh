# Building every platform's archive takes minutes, so that is left to release/check before a release.
goreleaser_env="$TOOLS/goreleaser"
[ -x "$goreleaser_env/bin/goreleaser" ] || micromamba create -y -q -p "$goreleaser_env" -c conda-forge 'goreleaser=2'
"$goreleaser_env/bin/goreleaser" check
release/check install library
