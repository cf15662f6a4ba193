# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# The released Strata, built from the git history for the upgrade test.

RELEASED=b1645ce

build_released() {
	local folder=$WORK/released-$RELEASED

	if [ -e "$folder/built" ]; then
		return
	fi
	if ! git -C "$TOP" cat-file -e "$RELEASED^{commit}"; then
		echo "the upgrade test needs commit $RELEASED; use a full clone" >&2
		return 1
	fi
	rm -rf "$folder"
	mkdir -p "$folder/source"
	git -C "$TOP" archive "$RELEASED" | tar -x -C "$folder/source"
	TOP=$folder/source make_strata "$folder/build" "$folder/root"
	touch "$folder/built"
}

# It does not build against 25.05.
provide_released() {
	if "$SLURM_PREFIX/sbin/slurmctld" -V | grep -q ' 25\.05\.'; then
		return
	fi
	stage "Building the released Strata" build_released
	export STRATA_RELEASED=$WORK/released-$RELEASED/root
}
