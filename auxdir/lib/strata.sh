# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Builds Strata against Debian's Slurm, or against one that is given.

BUILD_PACKAGES=(build-essential autoconf automake libtool pkgconf dpkg-dev
	debian-archive-keyring libmunge-dev libyaml-dev libjson-c-dev check
	libmariadb-dev libhttp-parser-dev munge python3 iproute2
	hostname util-linux)

choose_slurm() {
	if [ -z "${SLURM_SOURCE:-}${SLURM_BUILD:-}${SLURM_PREFIX:-}" ]; then
		SLURM_SOURCE=$BUILD/slurm/source
		SLURM_BUILD=$BUILD/slurm/build
		SLURM_PREFIX=$BUILD/root
		WORK=$BUILD
		mkdir -p "$BUILD/slurm"
		provide_debian_slurm
		return
	fi
	: "${SLURM_SOURCE:?is needed too}" "${SLURM_BUILD:?is needed too}" \
		"${SLURM_PREFIX:?is needed too}"
	WORK=$BUILD/with-$("$SLURM_PREFIX/sbin/slurmctld" -V | tr ' ' -)
}

# make_strata FOLDER PREFIX [OPTION...]
make_strata() {
	local folder=$1 prefix=$2

	shift 2
	if [ ! -e "$TOP/configure" ]; then
		autoreconf --install "$TOP"
	fi
	mkdir -p "$folder"
	cd "$folder" || return
	if [ ! -e Makefile ]; then
		"$TOP/configure" --prefix="$prefix" \
			--with-slurm-source="$SLURM_SOURCE" \
			--with-slurm-build="$SLURM_BUILD" \
			--with-slurm-prefix="$SLURM_PREFIX" "$@"
	fi
	make -j"$(nproc)"
	make install
}

build_strata() {
	make_strata "$WORK/strata" "$WORK/root" --enable-werror
}

build_sanitized() {
	make_strata "$WORK/sanitized" "$WORK/sanitized/root" --enable-werror \
		--enable-sanitizers
}

build_all() {
	need_packages "${BUILD_PACKAGES[@]}"
	choose_slurm
	stage "Building Strata" build_strata
	STRATA_PREFIX=$WORK/root
}

slurm_plugin_folder() {
	sed -n 's/^SLURM_PLUGINS = //p' "$WORK/strata/Makefile"
}

in_cluster_space() {
	STRATA_SLURM_PREFIX=$SLURM_PREFIX STRATA_SLURM_PLUGINS=$(slurm_plugin_folder) \
		STRATA_SLURM_INCLUDES="-I$SLURM_BUILD -I$SLURM_SOURCE" \
		STRATA_PREFIX=$STRATA_PREFIX "$TOP/auxdir/isolate" "$@"
}
