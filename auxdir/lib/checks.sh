# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Lint and the test suites. Every check runs, and all are counted at the end.

# Versions of clang-format disagree; both Debian 12 and 13 have this one.
CHECK_PACKAGES=(clang-format-19 clang-tidy shellcheck flake8 mypy mandoc git
	python3-pytest python3-pytest-xdist mariadb-server-core mariadb-client-core)

# The live tests mostly wait for Slurm's schedulers.
LIVE_WORKERS=8

passed=0
failed=0

# count TITLE COMMAND...: one check that passes or fails.
count() {
	echo "== $1"
	shift
	if "$@"; then
		passed=$((passed + 1))
	else
		echo "FAILED: $*"
		failed=$((failed + 1))
	fi
}

# count_tests TITLE COMMAND...: a suite, which reports "N passed" and "N failed".
count_tests() {
	local log=$BUILD/log/tests.log status=0 good bad

	echo "== $1"
	shift
	"$@" 2>&1 | tee "$log" || status=1
	good=$(tail -n 1 "$log" | grep -Eo '[0-9]+ passed' | cut -d ' ' -f 1) || true
	bad=$(tail -n 1 "$log" | grep -Eo '[0-9]+ (failed|error|skipped)' |
		awk '{ sum += $1 } END { print sum }') || true
	passed=$((passed + ${good:-0}))
	failed=$((failed + (${bad:-0} ? bad : status)))
}

files_named() {
	local name=$1

	shift
	(cd "$TOP" && find "$@" -name "$name" | sort)
}

# Files for other versions of Slurm are linted when building against those.
tidy() {
	local other=topology_2411.c

	if [ -e "$STRATA_PREFIX/lib/slurm-strata/topology_default.so" ]; then
		other=topology_2505.c
	fi
	{ printf '%s\n' "$@" | grep -E '^(src|plugins)/.*\.c$' | grep -v "$other" || true; } |
		xargs -P "$(nproc)" -I '{}' clang-tidy --quiet '{}' -- -std=gnu11 \
			-D_GNU_SOURCE -DPLUGIN_KIND=2 -DSTRATA_VERSION='""' -Isrc \
			-DSTRATA_PLUGINS='""' -DSLURM_PLUGINS='""' -isystem /usr/include/json-c \
			-DSLURM_DAEMONS='""' -Iplugins -isystem "$SLURM_BUILD" -isystem "$SLURM_SOURCE" 2>&1 |
		{ grep -v ' generated\.$' || true; }
}

# With "changed", clang-tidy reads only the files that differ from the last commit.
lint() {
	local sources scripts tidied

	cd "$TOP" || return
	mapfile -t sources < <(files_named '*.[ch]' src plugins testsuite)
	tidied=("${sources[@]}")
	if [ "$1" = changed ]; then
		mapfile -t tidied < <(git diff --name-only --diff-filter=d HEAD
			git ls-files --others --exclude-standard)
	fi
	mapfile -t scripts < <(grep -rlE '^(#!/bin/(ba)?sh|# shellcheck)' \
		.ci auxdir testsuite/install --exclude-dir=autotools)
	count clang-format clang-format-19 --dry-run --Werror "${sources[@]}"
	count clang-tidy tidy "${tidied[@]}"
	count shellcheck shellcheck -x "${scripts[@]}"
	count mandoc mandoc -T lint -W warning doc/man/*
	count flake8 "$PYTHON" -m flake8 testsuite doc
	count mypy "$PYTHON" -m mypy --strict --cache-dir="$BUILD/mypy" \
		testsuite/live/{accounting,cluster,demo,hardware}.py testsuite/bench/*.py doc/*.py
	check_structure
}

check_lint() {
	lint all
}

distcheck() {
	if ! STRATA_INSTANCES=2000 make -C "$WORK/strata" -j"$(nproc)" distcheck \
		>"$BUILD/log/distcheck.log" 2>&1; then
		tail -n 40 "$BUILD/log/distcheck.log"
		return 1
	fi
}

check_distcheck() {
	count "make distcheck" distcheck
}

unit_tests() {
	make -s -C "$1" -j"$(nproc)" unit_tests >/dev/null && "$1/unit_tests"
}

check_unit() {
	count_tests "unit tests" unit_tests "$WORK/strata"
}

live_tests() {
	in_cluster_space "$PYTHON" -m pytest -q -p no:cacheprovider --tb=short \
		-n "$LIVE_WORKERS" "$TOP/testsuite/live" "$@"
}

# Unpacked and not installed, since the package would start its server. Debian 13 has promtool apart.
unpack_prometheus() {
	local package packages=(prometheus)

	if [ -x "$STRATA_PROMTOOL" ] && [ -x "$STRATA_PROMETHEUS" ]; then
		return
	fi
	if apt-cache show promtool 2>/dev/null | grep -q .; then
		packages+=(promtool)
	fi
	rm -rf "$BUILD/prometheus"
	mkdir -p "$BUILD/prometheus"
	cd "$BUILD/prometheus" || return
	apt-get -q download "${packages[@]}" ||
		{ as_root apt-get -q update && apt-get -q download "${packages[@]}"; }
	for package in ./*.deb; do
		dpkg-deb -x "$package" .
	done
}

provide_live_tools() {
	provide_released
	export STRATA_PROMTOOL=$BUILD/prometheus/usr/bin/promtool
	export STRATA_PROMETHEUS=$BUILD/prometheus/usr/bin/prometheus
	stage "Getting Debian's Prometheus" unpack_prometheus
}

check_live() {
	provide_live_tools
	count_tests "live tests" live_tests "$@"
}

check_quick() {
	lint changed
	STRATA_INSTANCES=4000 check_unit
	count_tests "live tests" live_tests -k "test_scenarios or test_life_cycle or test_requests"
}

check_sanitized_live() {
	provide_live_tools
	stage "Building Strata with sanitizers" build_sanitized
	STRATA_PREFIX=$WORK/sanitized/root \
		STRATA_PRELOAD=$(cc -print-file-name=libasan.so) \
		count_tests "live tests under sanitizers" live_tests "$@"
}

check_sanitized() {
	check_sanitized_live -k "soak or sampled_equals or are_purged or on_their_own_gpus"
	STRATA_INSTANCES=10000 count_tests "unit tests under sanitizers" \
		unit_tests "$WORK/sanitized"
}

# run_checks "NAME..." [PYTEST ARGUMENT...]
run_checks() {
	local name names=$1

	shift
	need_packages "${BUILD_PACKAGES[@]}" "${CHECK_PACKAGES[@]}"
	build_all
	for name in $names; do
		"check_$name" "$@"
	done
	echo "$passed passed, $failed failed"
	[ "$failed" = 0 ] && [ "$passed" != 0 ]
}
