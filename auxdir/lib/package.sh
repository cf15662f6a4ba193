# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# The Debian package, for the Slurm that this Debian 13 machine has.

DEB_PACKAGES=(debhelper slurm-wlm-basic-plugins)

# Strata takes only headers and a few helpers from the source: no build is needed.
prepare_debian_slurm() {
	download_slurm
	configure_slurm
}

make_deb() {
	local folder=$BUILD/package/slurm-strata

	rm -rf "$folder" "$BUILD/package/dist"
	if [ ! -e "$TOP/configure" ]; then
		autoreconf --install "$TOP"
	fi
	mkdir -p "$BUILD/package/dist"
	cd "$BUILD/package/dist" || return
	"$TOP/configure" --with-slurm-source="$SLURM_SOURCE" \
		--with-slurm-build="$SLURM_BUILD"
	make distdir distdir="$folder"
	cd "$folder" || return
	cp -r auxdir/debian .
	export SLURM_SOURCE SLURM_BUILD
	dpkg-buildpackage --build=binary --no-sign
	mv ../slurm-strata_*.deb "$BUILD"
}

build_deb() {
	if ! grep -q "^VERSION_CODENAME=$SLURM_SUITE" /etc/os-release; then
		echo "The package is built on Debian 13, which has Slurm 24.11." >&2
		exit 1
	fi
	need_packages "${BUILD_PACKAGES[@]}" "${DEB_PACKAGES[@]}"
	SLURM_SOURCE=$BUILD/package/slurm-source
	SLURM_BUILD=$BUILD/package/slurm-build
	export SLURM_PREFIX=/usr
	mkdir -p "$BUILD/package"
	stage "Getting and configuring Debian's Slurm source" prepare_debian_slurm
	stage "Building the package" make_deb
	ls "$BUILD"/slurm-strata_*.deb
}

try_install_guide() {
	need_packages debootstrap
	build_all
	stage "Making the tarball" make -C "$WORK/strata" dist
	as_root "$TOP/testsuite/install/run" "$(debian_mirror)" "$BUILD/chroot" \
		"$WORK"/strata/slurm-strata-*.tar.gz
}
