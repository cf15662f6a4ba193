# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# The released Stratas, built from the git history for the upgrade test.

RELEASES=(b1645ce 60c53ac)

build_released() {
	local folder=$WORK/released-$1

	if [ -e "$folder/built" ]; then
		return
	fi
	if ! git -C "$TOP" cat-file -e "$1^{commit}"; then
		echo "the upgrade test needs commit $1; use a full clone" >&2
		return 1
	fi
	rm -rf "$folder"
	mkdir -p "$folder/source"
	git -C "$TOP" archive "$1" | tar -x -C "$folder/source"
	TOP=$folder/source make_strata "$folder/build" "$folder/root"
	touch "$folder/built"
}

# The first does not build against 25.05.
provide_released() {
	local commit

	if "$SLURM_PREFIX/sbin/slurmctld" -V | grep -q ' 25\.05\.'; then
		return
	fi
	# 60c53ac needs it.
	need_packages libpowercap-dev
	for commit in "${RELEASES[@]}"; do
		stage "Building the Strata of $commit" build_released "$commit"
	done
	export STRATA_RELEASES=$WORK
}
