# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Builds Strata and runs its unit tests with the toolchains of other platforms.

ARM_PACKAGES=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
ARM_LIBRARIES=(libyaml-0-2 libyaml-dev libjson-c5 libjson-c-dev check libsubunit-dev libsubunit0)

# The compiler and libraries of Enterprise Linux 8 and 9, as conda-forge has them.
declare -A CONDA_PACKAGES=(
	[el8]="gcc_impl_linux-64=8.5 sysroot_linux-64=2.28 json-c=0.13 yaml=0.1.7 check"
	[el9]="gcc_impl_linux-64=11 sysroot_linux-64=2.34 json-c=0.15 yaml=0.2.5 check"
)

# make_with FOLDER [OPTION...]: Slurm's library, and then Strata.
make_with() {
	local folder=$1

	shift
	if [ ! -e "$folder/slurm/src/api/.libs/libslurmfull.so" ]; then
		rm -rf "$folder/slurm"
		copy_source "$SLURM_SOURCE" "$folder/slurm"
		build_slurm_library "$folder/slurm" "$@"
	fi
	mkdir -p "$folder/strata"
	cd "$folder/strata" || return
	if [ ! -e Makefile ]; then
		"$TOP/configure" --enable-werror --with-slurm-source="$folder/slurm" \
			--with-slurm-plugins=/usr/lib64/slurm CFLAGS="-O2 -D_FORTIFY_SOURCE=2" "$@"
	fi
	make -j"$(nproc)" all unit_tests
}

build_enterprise() {
	local tools=$BUILD/toolchains/$1 packages

	read -ra packages <<<"${CONDA_PACKAGES[$1]}"
	if [ ! -e "$tools/installed" ]; then
		rm -rf "$tools"
		micromamba create --yes --prefix "$tools" --override-channels \
			--channel conda-forge "${packages[@]}"
		touch "$tools/installed"
	fi
	make_with "$WORK/$1" CC="$tools/bin/x86_64-conda-linux-gnu-gcc" \
		PKG_CONFIG_LIBDIR="$tools/lib/pkgconfig" CPPFLAGS="-isystem $tools/include" \
		LDFLAGS="-L$tools/lib -Wl,-rpath,$tools/lib"
}

# Unpacked and not installed, so that dpkg need not take a second architecture.
unpack_arm_libraries() {
	local package suite

	suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
	rm -rf "$1"
	start_private_apt deb "$suite" -o APT::Architectures=arm64
	(cd "$BUILD/apt/download" &&
		private_apt -o APT::Architectures=arm64 download "${ARM_LIBRARIES[@]/%/:arm64}")
	for package in "$BUILD"/apt/download/*.deb; do
		dpkg-deb -x "$package" "$1"
	done
	rm -rf "$BUILD/apt"
	touch "$1/installed"
}

build_aarch64() {
	local root=$BUILD/toolchains/aarch64

	if [ ! -e "$root/installed" ]; then
		mkdir -p "$BUILD/toolchains"
		unpack_arm_libraries "$root"
	fi
	export PKG_CONFIG_SYSROOT_DIR=$root
	make_with "$WORK/aarch64" --host=aarch64-linux-gnu \
		PKG_CONFIG_LIBDIR="$root/usr/lib/aarch64-linux-gnu/pkgconfig"
}

# The random tests have had all their cases on this machine's own toolchain.
check_toolchains() {
	local name

	need_packages "${ARM_PACKAGES[@]}"
	for name in el8 el9; do
		if ! command -v micromamba >/dev/null; then
			echo "Left out: the toolchain of $name, which needs micromamba"
			continue
		fi
		stage "Building with the toolchain of $name" build_enterprise "$name"
		STRATA_INSTANCES=4000 count_tests "unit tests for $name" \
			"$WORK/$name/strata/unit_tests"
	done
	stage "Building for aarch64" build_aarch64
	STRATA_INSTANCES=2000 CK_TIMEOUT_MULTIPLIER=10 count_tests "unit tests on aarch64" \
		qemu-aarch64 -L /usr/aarch64-linux-gnu \
		-E "LD_LIBRARY_PATH=$BUILD/toolchains/aarch64/usr/lib/aarch64-linux-gnu" \
		"$WORK/aarch64/strata/unit_tests"
}
