#!/usr/bin/env bash
# Builds, runs and checks Ghostline. Each command fetches what it needs, or names it.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cache=$root/.cache
lint_version=v2.15.0
# The library comes from npm and its notices from conda-forge, so both must have this version.
ort_version=1.26.0
ort_sha256=874e97b8840c16db3a3997a4cc75976ee46fb4828bc95dda909d8d4e134bed02
ort_timeout_s=10 # how long npm's registry has to answer

die() { echo "build.sh: $*" >&2; exit 1; }
have() { command -v "$1" >/dev/null; }
need() { have "$1" || die "$1 is missing: $2"; }
sha256() { if have sha256sum; then sha256sum "$@"; else shasum -a 256 "$@"; fi; }

usage() {
	cat <<TEXT
usage: ./build.sh COMMAND

  run [ARGS]     build the game and start it; try: run --help
  test [FLAGS]   run every test; FLAGS go to go test
  lint           run go vet and golangci-lint
  bench [REGEX]  run the benchmarks
  fuzz [TIME] [PACKAGES]
                 run every fuzz target at once, for 10m unless told
  pictures       take the README's pictures again (Linux)
  package [OS]   write archives to dist/, for linux, windows and macos unless some are named
TEXT
}

# Succeeds if npm's registry answers in time. npm alone can wait for minutes on a dead network.
registry_answers() {
	npm view "onnxruntime-node@$ort_version" version --fetch-retries=0 --prefer-online &
	local pid=$! deadline=$((SECONDS + ort_timeout_s))
	while kill -0 $pid && ((SECONDS < deadline)); do sleep 0.2; done
	kill -9 $pid || true
	wait $pid
} >/dev/null 2>&1

# Prints the path of ONNX Runtime's library for Go's present target, and fetches it if need be.
# If it cannot, it prints why and fails.
ort_library() (
	fail() { echo "$*"; exit 1; }
	target=$(go env GOOS)/$(go env GOARCH)
	case $target in
	linux/amd64) member=linux/x64/libonnxruntime.so.1 ;;
	linux/arm64) member=linux/arm64/libonnxruntime.so.1 ;;
	windows/amd64) member=win32/x64/onnxruntime.dll ;;
	darwin/arm64) member=darwin/arm64/libonnxruntime.1.dylib ;;
	*) fail "ONNX Runtime has no build for $target" ;;
	esac
	compiler=$(go env CC)
	have "${compiler%% *}" || fail "ONNX Runtime needs a C compiler, and $compiler is missing"
	[[ $(go env CGO_ENABLED) == 1 ]] || fail "ONNX Runtime needs cgo, which is off for $target"

	dir=$cache/onnxruntime-$ort_version archive=onnxruntime-node-$ort_version.tgz
	library=${member/.1/}
	library=$dir/$target/${library##*/}
	if [[ ! -f $library ]]; then
		mkdir -p "$dir/$target" && work=$(mktemp -d "$dir/partial.XXXXXX") || fail "$dir cannot be written"
		trap 'rm -rf "$work"' EXIT
		if [[ ! -f $dir/$archive ]]; then
			have npm || fail "ONNX Runtime is fetched with npm, which is missing"
			registry_answers || fail "ONNX Runtime cannot be fetched, as npm's registry does not answer"
			echo "build.sh: fetching ONNX Runtime $ort_version, once" >&2
			(cd "$work" && npm pack "onnxruntime-node@$ort_version" --fetch-retries=1 --fetch-timeout=60000 && mv "$archive" "$dir/") \
				>/dev/null 2>&1 || fail "the download of ONNX Runtime failed"
		fi
		if [[ $(sha256 <"$dir/$archive") != "$ort_sha256 "* ]]; then
			rm "$dir/$archive"
			fail "the download of ONNX Runtime had the wrong checksum, and is discarded"
		fi
		tar xzOf "$dir/$archive" "package/bin/napi-v6/$member" >"$work/library" && mv "$work/library" "$library" ||
			fail "ONNX Runtime cannot be unpacked into $dir"
	fi
	echo "$library"
)

# Points the game at ONNX Runtime, unless the caller has chosen already.
use_ort() {
	local answer
	if [[ -n ${GHOSTLINE_ORT:-} ]]; then
		return
	elif answer=$(ort_library); then
		export GHOSTLINE_ORT=$answer
	else
		echo "build.sh: $answer; models run on the built-in pass" >&2
	fi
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
			"(Debian: apt-get install xvfb xdotool iproute2 libgl1 libegl1 libgles2 libgl1-mesa-dri)" >&2
	fi
	have nats-server || [[ -x /usr/sbin/nats-server ]] ||
		echo "build.sh: the fleet's tests need nats-server, and are skipped (Debian: apt-get install nats-server)" >&2
	go test "$@" ./...
	go test -C deploy/macsign "$@" .
}

# go test runs one fuzz target at a time, so each gets a process of its own.
fuzz() {
	local time=${1:-10m} dir program target pid pids=() failed=0
	shift || true
	mkdir -p "$cache/fuzz"
	for dir in $(go list -f '{{.Dir}}' "${@:-./...}"); do
		grep -qs '^func Fuzz' "$dir"/*_test.go || continue
		program=$cache/fuzz/$(tr / _ <<<"${dir#"$root"/}")
		go test -c -fuzz . -o "$program.test" "$dir"
		for target in $("$program.test" -test.list '^Fuzz'); do
			(
				cd "$dir"
				"$program.test" -test.run '^$' -test.fuzz "^$target\$" -test.fuzztime "$time" -test.fuzzminimizetime 2s -test.parallel 1 \
					-test.fuzzcachedir "$program" >"$program.$target.log" 2>&1 || { tail -n 30 "$program.$target.log"; exit 1; }
				echo "ok ${dir#"$root"/} $target $(grep -o 'execs: [0-9]*' "$program.$target.log" | tail -n 1)"
			) &
			pids+=($!)
		done
	done
	for pid in "${pids[@]}"; do wait "$pid" || failed=1; done
	return $failed
}

pictures() {
	local program
	for program in Xvfb xdotool ip ffmpeg; do need $program "on Debian, apt-get install xvfb xdotool iproute2 ffmpeg"; done
	go build -o "$cache/bin/ghostline" ./cmd/ghostline
	.ci/pictures "$cache/bin/ghostline" docs/pictures
}

lint() {
	local linter=$cache/golangci-lint-$lint_version/golangci-lint
	[[ -x $linter ]] ||
		GOBIN=$(dirname "$linter") go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$lint_version"
	go vet ./...
	"$linter" run ./...
	(cd deploy/macsign && "$linter" run .)
}

# Copies the licence of every module that the programs for this GOOS link into the folder $1.
gather_licences() {
	local module dir file
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/... | sort -u |
		while read -r module dir; do
			mkdir -p "$1/$module"
			for file in "$dir"/{LICEN[CS]E,COPYING,NOTICE}*; do
				[[ ! -f $file ]] || install -m 644 "$file" "$1/$module/"
			done
		done
	install -m 644 "$(go env GOROOT)/LICENSE" "$1/go.txt"
	find assets -iname '*licen[cs]e*' -type f -exec install -m 644 {} "$1/" \;
}

# Prints the folder that holds ONNX Runtime's licence and third-party notices, which its npm package lacks, and fetches
# them if need be. If it cannot, it prints why and fails.
ort_notices() {
	local prefix=$cache/onnxruntime-$ort_version/conda notices
	notices=$(find "$prefix" -name ThirdPartyNotices.txt 2>/dev/null)
	if [[ -z $notices ]]; then
		have micromamba || { echo "ONNX Runtime's notices are fetched with micromamba, which is missing"; return 1; }
		rm -rf "$prefix"
		micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge --platform linux-64 --no-deps \
			"onnxruntime=$ort_version=*cpu" >/dev/null 2>&1
		notices=$(find "$prefix" -name ThirdPartyNotices.txt 2>/dev/null)
	fi
	[[ -s $notices ]] || { echo "ONNX Runtime's notices cannot be fetched from conda-forge"; return 1; }
	dirname "$notices"
}

# Puts ONNX Runtime in the folder $1, but only together with its notices.
bundle_ort() {
	local library notices
	if library=$(ort_library) && notices=$(ort_notices); then
		mkdir "$1/licences/onnxruntime"
		install -m 644 "$notices"/{LICENSE,ThirdPartyNotices.txt} "$1/licences/onnxruntime/"
		install -m 644 "$library" "$1/"
	else
		echo "build.sh: ${notices:-$library}; the $GOOS archive uses the built-in pass" >&2
	fi
}

# Builds the program $1 into the folder $2.
compile() { go build -trimpath -ldflags "-s -w -X ghostline/cmd/internal/cli.Version=$version" -o "$2/" "./cmd/$1"; }
icon() { GOOS= GOARCH= go run ./ui/internal/icon/export "$1" "$version"; }

# Each pack_SYSTEM puts the game, with what that desktop needs to show it, in the folder $1.
pack_linux() {
	bundle_ort "$1"
	compile ghostline "$1"
	install -m 644 deploy/{ghostline.service,serve.toml} "$1/"
	icon "$1/ghostline.png"
	cat >"$1/ghostline.desktop" <<-TEXT
		[Desktop Entry]
		Type=Application
		Name=Ghostline
		Comment=Race friends on a local network
		Exec=ghostline
		Icon=ghostline
		Terminal=false
		Categories=Game;SportsGame;
	TEXT
}

pack_windows() {
	if [[ $(go env GOHOSTOS) != windows ]]; then
		export CC=x86_64-w64-mingw32-gcc CGO_ENABLED=1
	fi
	have "$(go env CC)" || export CGO_ENABLED=0
	# The library needs the Microsoft Visual C++ Redistributable, whose licence lets nobody pass it on. Most players
	# have it. For the others the built-in pass runs the game's models, and the game says what is missing.
	bundle_ort "$1"
	# Go links the resources that lie beside the source, and no others.
	resources=$root/cmd/ghostline/resources_windows_amd64.syso
	trap 'rm -f "$resources"' EXIT
	icon "$resources"
	compile ghostline "$1"
}

pack_darwin() {
	local contents=$1/Ghostline.app/Contents number=0.0.0
	[[ ! $version =~ ^v([0-9]+\.[0-9]+\.[0-9]+) ]] || number=${BASH_REMATCH[1]}
	export CGO_ENABLED=0
	mkdir -p "$contents"/{MacOS,Resources}
	compile ghostline "$contents/MacOS"
	icon "$contents/Resources/ghostline.icns"
	ln -s Ghostline.app/Contents/MacOS/ghostline "$1/ghostline"
	cat >"$contents/Info.plist" <<-TEXT
		<?xml version="1.0" encoding="UTF-8"?>
		<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
		<plist version="1.0"><dict>
		<key>CFBundleName</key><string>Ghostline</string>
		<key>CFBundleIdentifier</key><string>game.ghostline</string>
		<key>CFBundlePackageType</key><string>APPL</string>
		<key>CFBundleExecutable</key><string>ghostline</string>
		<key>CFBundleIconFile</key><string>ghostline.icns</string>
		<key>CFBundleVersion</key><string>$number</string>
		<key>CFBundleShortVersionString</key><string>$number</string>
		<key>LSApplicationCategoryType</key><string>public.app-category.racing-games</string>
		<key>NSHighResolutionCapable</key><true/>
		<key>NSLocalNetworkUsageDescription</key><string>Ghostline finds and joins races on your network.</string>
		</dict></plist>
	TEXT
	local bundle=$PWD/$1/Ghostline.app
	GOOS= GOARCH= go run -C deploy/macsign . "$bundle" ghostline game.ghostline
	GOOS= GOARCH= go test -C deploy/macsign -run ThePackagedBundle -count 1 . -bundle "$bundle" >&2
	! have codesign || codesign --verify --strict "$bundle"
}

package() {
	local system name version
	(($#)) || set -- linux windows macos
	for system; do
		case $system in
		linux | macos) ;;
		windows) need zip "install it with your package manager" ;;
		*) die "there is no package for '$system': choose linux, windows or macos" ;;
		esac
	done
	version=$(git describe --tags --always --dirty 2>/dev/null || echo dev)
	version=${version//[^[:alnum:].+-]/-} # it goes into file names and linker flags
	rm -rf dist
	for system; do (
		export GOOS=$system GOARCH=amd64
		[[ $system != macos ]] || GOOS=darwin GOARCH=arm64
		name=ghostline-$version-$system-$GOARCH
		mkdir -p "dist/$name/licences"
		"pack_$GOOS" "dist/$name"
		CGO_ENABLED=0 compile ghostline-server "dist/$name"
		cp -R LICENSE *.md docs "dist/$name/"
		gather_licences "dist/$name/licences"
		cd dist
		if [[ $GOOS == windows ]]; then zip -qr "$name.zip" "$name"; else tar czf "$name.tar.gz" "$name"; fi
		rm -r "$name"
	); done
	cd dist
	sha256 ghostline-* | tee SHA256SUMS
}

command=${1:-help}
case $command in
run | test | lint | bench | fuzz | pictures | package) shift ;;
help | -h | --help) usage; exit ;;
*) usage >&2; exit 2 ;;
esac
need go "install Go 1.26.2 or later from https://go.dev/dl"
[[ $command == run ]] || cd "$root"
case $command in
run) use_ort; run "$@" ;;
test) use_ort; run_tests "$@" ;;
lint) lint ;;
bench) use_ort; go test -p 1 -timeout 1h -run '^$' -bench "${1:-.}" -benchmem ./... ;;
fuzz) fuzz "$@" ;;
pictures) pictures ;;
package) package "$@" ;;
esac
