before=$(cat internal/kernel/*_amd64.* | cksum)
go generate ./internal/kernel
[ "$before" = "$(cat internal/kernel/*_amd64.* | cksum)" ] || { echo "the generated kernels were stale"; exit 1; }
