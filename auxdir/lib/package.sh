# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# The packages for Debian 13's Slurm, and the tests of each way to install.

build_deb() {
	need_packages "${BUILD_PACKAGES[@]}" debhelper
	SLURM_SOURCE=$BUILD/package/slurm-source
	mkdir -p "$BUILD/package"
	stage "Getting Debian's Slurm source package" download_slurm
	"$TOP/auxdir/package" deb "$SLURM_SOURCE" --output="$BUILD"
}

make_tarball() {
	stage "Making the tarball" make -C "$WORK/strata" dist
	STRATA_TARBALL=$WORK/strata/slurm-strata-$(sed -n 's/^VERSION = //p' "$WORK/strata/Makefile").tar.gz
}

check_packages() {
	need_packages debhelper lintian rpm rpmlint
	make_tarball
	STRATA_TARBALL=$STRATA_TARBALL STRATA_SLURM_SOURCE=$SLURM_SOURCE \
		STRATA_SLURM_BUILD=$SLURM_BUILD count_tests "packages and installs" \
		in_cluster_space env "PYTHONPATH=$TOP/testsuite/live" "$PYTHON" -m pytest -q \
		-p no:cacheprovider --tb=short "$TOP/testsuite/install"
}

try_install_guide() {
	need_packages debootstrap
	build_all
	make_tarball
	as_root "$TOP/testsuite/install/run" "$(debian_mirror)" "$BUILD/chroot" "$STRATA_TARBALL"
}
