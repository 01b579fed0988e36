#!/usr/bin/env bash
# Builds, runs and checks Ghostline. Each command fetches what it needs, or names it.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cache=$root/.cache
lint_version=v2.15.0

die() { echo "build.sh: $*" >&2; exit 1; }
have() { command -v "$1" >/dev/null; }
need() { have "$1" || die "$1 is missing: $2"; }

usage() {
	cat <<TEXT
usage: ./build.sh COMMAND

  run [ARGS]     build the game and start it; try: run --help
  test [FLAGS]   run every test; FLAGS go to go test
  lint           run go vet and golangci-lint
  bench [REGEX]  run the benchmarks
  package        write archives for Linux, Windows and macOS to dist/
TEXT
}

run() {
	local game
	game=$cache/bin/ghostline$(go env GOEXE)
	go build -C "$root" -o "$game" ./cmd/ghostline
	exec "$game" "$@" # from the caller's folder, so that relative paths mean what they say
}

run_tests() {
	if ! have Xvfb || ! have xdotool || ! have ip; then
		echo "build.sh: the window's tests need Linux with Xvfb, xdotool and ip, and are skipped" \
			"(Debian: apt-get install xvfb xdotool iproute2 libgl1 libgl1-mesa-dri)" >&2
	fi
	go test "$@" ./...
}

lint() {
	local linter=$cache/golangci-lint-$lint_version/golangci-lint
	[[ -x $linter ]] ||
		GOBIN=$(dirname "$linter") go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$lint_version"
	go vet ./...
	"$linter" run ./...
}

# Copies the licence of every module that the binary for this GOOS links into the folder $1.
gather_licences() {
	local module dir file
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/ghostline | sort -u |
		while read -r module dir; do
			mkdir -p "$1/$module"
			for file in "$dir"/{LICEN[CS]E,COPYING,NOTICE}*; do
				[[ ! -f $file ]] || install -m 644 "$file" "$1/$module/"
			done
		done
	install -m 644 "$(go env GOROOT)/LICENSE" "$1/go.txt"
	find assets -iname '*licen[cs]e*' -type f -exec install -m 644 {} "$1/" \;
}

package() {
	need zip "install it with your package manager"
	local version target name
	version=$(git describe --tags --always --dirty 2>/dev/null || echo dev)
	rm -rf dist
	for target in linux/amd64 windows/amd64 darwin/arm64; do (
		export GOOS=${target%/*} GOARCH=${target#*/} CGO_ENABLED=0
		name=ghostline-$version-$GOOS-$GOARCH
		go build -trimpath -ldflags "-s -w -X main.version=$version" -o "dist/$name/" ./cmd/ghostline
		cp -R LICENSE README.md docs "dist/$name/"
		gather_licences "dist/$name/licences"
		cd dist
		if [[ $GOOS == windows ]]; then zip -qr "$name.zip" "$name"; else tar czf "$name.tar.gz" "$name"; fi
		rm -r "$name"
	); done
	cd dist
	if have sha256sum; then sha256sum ghostline-*; else shasum -a 256 ghostline-*; fi | tee SHA256SUMS
}

command=${1:-help}
case $command in
run | test | lint | bench | package) shift ;;
help | -h | --help) usage; exit ;;
*) usage >&2; exit 2 ;;
esac
need go "install Go 1.26 or later from https://go.dev/dl"
[[ $command == run ]] || cd "$root"
case $command in
run) run "$@" ;;
test) run_tests "$@" ;;
lint) lint ;;
bench) go test -p 1 -run '^$' -bench "${1:-.}" -benchmem ./... ;;
package) package ;;
esac
