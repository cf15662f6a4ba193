# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Gets Debian's Slurm 24.11 source package and builds it once, under $BUILD.

SLURM_SUITE=trixie

# The main Debian archive among this machine's apt sources.
debian_mirror() {
	# shellcheck disable=SC2016 # the format is apt's, not the shell's
	apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' \
		'Identifier: Packages' | sort -u | head -n 1
}

# apt with a sources list and state of its own, so the machine's stay as they
# are. apt checks the archive's signature and the package's checksums.
private_apt() {
	local state=$BUILD/apt
	apt-get -q -o "Dir::Etc::SourceList=$state/sources.list" \
		-o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$state/lists" \
		-o "Dir::Cache=$state/cache" -o "APT::Sandbox::User=$(id -un)" \
		-o APT::Get::AllowUnauthenticated=false \
		-o Acquire::AllowInsecureRepositories=false "$@"
}

# start_private_apt deb|deb-src SUITE [OPTION...]
start_private_apt() {
	local state=$BUILD/apt mirror
	local keyring=/usr/share/keyrings/debian-archive-keyring.gpg

	if [ -z "$(debian_mirror)" ]; then
		as_root apt-get -q update
	fi
	mirror=$(debian_mirror)
	if [ -z "$mirror" ]; then
		echo "apt has no Debian mirror among its sources" >&2
		return 1
	fi
	rm -rf "$state"
	mkdir -p "$state/lists/partial" "$state/cache" "$state/download"
	echo "$1 [signed-by=$keyring] $mirror $2 main" >"$state/sources.list"
	private_apt "${@:3}" update --error-on=any
}

download_slurm() {
	local state=$BUILD/apt

	rm -rf "$SLURM_SOURCE"
	start_private_apt deb-src "$SLURM_SUITE"
	(cd "$state/download" && private_apt source --download-only slurm-wlm)
	dpkg-source --no-check -x "$state"/download/*.dsc "$SLURM_SOURCE"
	rm -rf "$state"
}

configure_slurm() {
	rm -rf "$SLURM_BUILD"
	mkdir -p "$SLURM_BUILD"
	cd "$SLURM_BUILD" || return
	"$SLURM_SOURCE/configure" --prefix="$SLURM_PREFIX" \
		--enable-multiple-slurmd --disable-sview \
		--disable-x11 --disable-static --disable-dependency-tracking \
		--without-hdf5 --without-lua --without-pmix
}

compile_slurm() {
	make -C "$SLURM_BUILD/src" -j"$(nproc)"
}

install_slurm() {
	make -C "$SLURM_BUILD/src" -j"$(nproc)" install
	make -C "$SLURM_BUILD" install-pkgincludeHEADERS
}

provide_debian_slurm() {
	local stamp=$SLURM_PREFIX/.slurm-installed

	if [ -e "$stamp" ]; then
		return
	fi
	stage "Getting Debian's Slurm source package" download_slurm
	stage "Configuring Slurm" configure_slurm
	stage "Compiling Slurm (once; some minutes)" compile_slurm
	stage "Installing Slurm" install_slurm
	touch "$stamp"
}
