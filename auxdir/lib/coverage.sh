# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Line coverage by the unit tests alone.

build_for_coverage() {
	make_strata "$WORK/coverage" "$WORK/coverage/root" \
		CFLAGS="-O0 -g --coverage" LDFLAGS=--coverage
	make -j"$(nproc)" unit_tests
	find . -name '*.gcda' -delete
	STRATA_INSTANCES=4000 ./unit_tests
}

# coverage_of PERCENT FOLDER...: of those together.
coverage_of() {
	local least=$1 folders

	shift
	folders=$(IFS='|' && echo "$*")
	gcovr --root "$TOP" --filter "$TOP/($folders)/" --fail-under-line "$least" \
		"${@/#/$WORK/coverage/}"
}

check_coverage() {
	need_packages gcovr
	stage "Running the unit tests for coverage" build_for_coverage
	count "coverage of the scheduler" coverage_of 90 src/sched src/power
	count "coverage of the ledger" coverage_of 90 src/ledger src/price src/format
	count "coverage of the sampled search" coverage_of 85 plugins/cons_tres
}
