# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Line coverage of the scheduler and the ledger, by the unit tests alone.

LEAST_COVERAGE=90

build_for_coverage() {
	make_strata "$WORK/coverage" "$WORK/coverage/root" \
		CFLAGS="-O0 -g --coverage" LDFLAGS=--coverage
	make -j"$(nproc)" unit_tests
	find . -name '*.gcda' -delete
	STRATA_INSTANCES=4000 ./unit_tests
}

# coverage_of FOLDER
coverage_of() {
	gcovr --root "$TOP" --filter "$TOP/$1/" --fail-under-line "$LEAST_COVERAGE" \
		"$WORK/coverage/$1"
}

check_coverage() {
	need_packages gcovr
	stage "Running the unit tests for coverage" build_for_coverage
	count "coverage of src/sched" coverage_of src/sched
	count "coverage of src/ledger" coverage_of src/ledger
}
