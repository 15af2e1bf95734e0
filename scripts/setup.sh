# Finds or installs each tool that ./dev needs. Sourced; whatever it installs goes under $TOOLS.

TOOLS=${ENDUE_TOOLS_DIR:-$ROOT/.tools}
export PATH="$TOOLS/bin:$TOOLS/rust/bin:$TOOLS/node/bin:$TOOLS/trunk/bin:$ROOT/scripts/node_modules/.bin:$ROOT/tests/node_modules/.bin:$PATH"
export PLAYWRIGHT_BROWSERS_PATH=$TOOLS/browsers
export WRANGLER_SEND_METRICS=false CLOUDFLARE_CF_FETCH_ENABLED=false

step() { printf '==> %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

# at_least MINIMUM COMMAND: whether COMMAND exists and reports that version or a later one.
at_least() {
  local found
  found=$("$2" --version 2>/dev/null | grep -oE '[0-9]+\.[0-9]+\.[0-9]+' | head -n 1) || return 1
  [ "$(printf '%s\n' "$1" "$found" | sort -V | head -n 1)" = "$1" ]
}

from_conda() {
  local name=$1
  shift
  have micromamba || return 1
  step "Installing $* with micromamba"
  micromamba create --yes --quiet --prefix "$TOOLS/$name" --override-channels --channel conda-forge "$@" >&2
  hash -r
}

rust_is_ready() {
  at_least 1.95.0 rustc &&
    [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ] &&
    cargo clippy --version >/dev/null 2>&1 &&
    cargo fmt --version >/dev/null 2>&1
}

need_rust() {
  rust_is_ready && return
  if have rustup; then
    step "Adding the wasm target with rustup"
    rustup target add wasm32-unknown-unknown 2>/dev/null && rustup component add clippy rustfmt &&
      rust_is_ready && return
  fi
  from_conda rust rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 && rust_is_ready ||
    fail "Rust 1.95 or later is needed. Install it from https://rustup.rs (or run 'rustup update'), then run 'rustup target add wasm32-unknown-unknown'."
}

# need_node MINIMUM
need_node() {
  at_least "$1" node || from_conda node nodejs=24 ||
    fail "Node.js $1 or later is needed. Install it from https://nodejs.org."
}

# The oldest Node that the package supports, for the tests alone.
need_oldest_node() {
  export OLDEST_NODE=$TOOLS/oldest-node/bin/node
  [ -x "$OLDEST_NODE" ] || from_conda oldest-node nodejs=20.19 || {
    step "Installing Node 20.19"
    npm install --global --prefix "$TOOLS/oldest-node" --no-audit --no-fund node@20.19.0 >&2
  }
}

need_trunk() {
  at_least 0.21.14 trunk || from_conda trunk trunk=0.21.14 || {
    step "Building Trunk (a few minutes, once)"
    cargo install trunk --version 0.21.14 --locked --debug --root "$TOOLS"
  }
}

# rustfmt leaves the insides of Leptos's view! macro alone.
need_leptosfmt() {
  [ "$(leptosfmt --version 2>/dev/null)" = "leptosfmt 0.1.33" ] && return
  step "Building leptosfmt (about a minute, once)"
  cargo install leptosfmt --version 0.1.33 --locked --debug --force --root "$TOOLS"
  hash -r
}

# The generator must match the library's version exactly.
need_wasm_bindgen() {
  local version
  version=$(grep -A 1 '^name = "wasm-bindgen"$' "$ROOT/Cargo.lock" | sed -n 's/^version = "\(.*\)"/\1/p')
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] && return
  step "Building wasm-bindgen $version (about two minutes, once)"
  cargo install wasm-bindgen-cli --version "$version" --bin wasm-bindgen --locked --debug --force --root "$TOOLS"
  hash -r
}

# need_packages FOLDER
need_packages() {
  local folder=$ROOT/$1
  cmp -s "$folder/package-lock.json" "$folder/node_modules/.installed" && return
  step "Installing the npm packages of $1/"
  # Inside npm's own prepare step these would redirect or empty the install.
  (cd "$folder" && env -u npm_config_prefix -u npm_config_global -u npm_config_dry_run \
    npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
  cp "$folder/package-lock.json" "$folder/node_modules/.installed"
}

find_browser() {
  local candidate
  for candidate in "${CHROMIUM:-}" chromium chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
    "$(cd "$ROOT/tests" && node -p 'require("playwright-core").chromium.executablePath()')"; do
    CHROMIUM=$(command -v "$candidate") && export CHROMIUM && return
  done
  return 1
}

need_browser() {
  find_browser && return
  step "Installing Chromium"
  if [ "$(id -u)" = 0 ] && have apt-get; then
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium >&2 || true
  fi
  find_browser || { playwright-core install chromium && find_browser; } ||
    fail "The tests need Chromium or Chrome. Install one, or set CHROMIUM to its path."
}

need_build_tools() {
  need_rust
  need_node 20.19.0
  need_wasm_bindgen
  need_packages scripts
}

need_test_tools() {
  need_node 22.19.0
  need_build_tools
  need_trunk
  need_packages tests
  # The tests import the package by its name, through its own `exports`.
  mkdir -p "$ROOT/tests/node_modules/endue-client"
  ln -sfn ../../../dist "$ROOT/tests/node_modules/endue-client/dist"
  ln -sf ../../../package.json "$ROOT/tests/node_modules/endue-client/package.json"
}
