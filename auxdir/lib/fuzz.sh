# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# libFuzzer on the file readers and the request parser.

FUZZ_PACKAGES=(clang libclang-rt-dev)

build_fuzzer() {
	local plugins sources

	plugins=$(slurm_plugin_folder)
	mapfile -t sources < <(find "$TOP"/src/{util,model,config,price,ledger,format,place,workload} \
		-name '*.c')
	mkdir -p "$WORK/fuzz"
	clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		-D_GNU_SOURCE -DSTRATA_SANITIZE -I"$TOP/src" -isystem "$SLURM_BUILD" \
		-isystem "$SLURM_SOURCE" -o "$WORK/fuzz/fuzzer" \
		"$TOP/testsuite/fuzz/fuzz.c" "${sources[@]}" \
		-isystem /usr/include/json-c -ljson-c -lm -lyaml \
		-L"$plugins" -Wl,-rpath,"$plugins" -lslurmfull
}

# fuzz TARGET LIMIT: the corpus starts from the seeds each time.
fuzz() {
	local folder=$WORK/fuzz/$1 status=0

	rm -rf "$folder"
	mkdir -p "$folder/corpus"
	STRATA_FUZZ=$1 "$WORK/fuzz/fuzzer" "$2" -seed=1 -max_len=2000 -timeout=60 \
		-rss_limit_mb=4096 -artifact_prefix="$folder/" "$folder/corpus" \
		"$TOP/testsuite/fuzz/seeds/$1" >"$folder/log" 2>&1 || status=1
	tail -n $((status ? 40 : 1)) "$folder/log"
	return "$status"
}

# Each target runs for $FUZZ_SECONDS, or else briefly.
check_fuzz() {
	local seeds limit=-runs=20000

	if [ -n "${FUZZ_SECONDS:-}" ]; then
		limit=-max_total_time=$FUZZ_SECONDS
	fi
	need_packages "${FUZZ_PACKAGES[@]}"
	stage "Building the fuzzer" build_fuzzer
	for seeds in "$TOP"/testsuite/fuzz/seeds/*; do
		count "fuzzing ${seeds##*/}" fuzz "${seeds##*/}" "$limit"
	done
}
