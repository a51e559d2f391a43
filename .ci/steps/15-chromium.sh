# The report's test opens it in a real browser. conda-forge has no Chromium, so this takes Debian's.
if ! command -v chromium >/dev/null; then
  if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium >/dev/null
  else
    echo "chromium is not installed, so the report's browser test will be skipped"
  fi
fi
