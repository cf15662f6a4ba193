# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# As much of Slurm as a build of Strata needs: its headers, and a library to link against.

# copy_source FROM TO: without what an earlier build has left there.
copy_source() {
	mkdir -p "$2"
	tar -C "$1" -c --exclude=./build --exclude=.git --exclude=config.status \
		--exclude=autom4te.cache --exclude=.libs --exclude=.deps \
		--exclude='*.o' --exclude='*.lo' --exclude='*.la' . | tar -C "$2" -x
}

# build_slurm_library FOLDER [OPTION...]: in that copy of Slurm's source. The
# library goes into no package, so it needs no optimising.
build_slurm_library() (
	cd "$1" || return
	shift
	./configure --disable-dependency-tracking --disable-static --disable-debug \
		--disable-sview --disable-slurmrestd --without-munge --without-hdf5 \
		--without-lua --without-pmix CFLAGS=-O0 "$@"
	make -C src/api -j"$(nproc)" full_version.map
	for part in common interfaces conmgr; do
		make -C "src/$part" -j"$(nproc)"
	done
	make -C src/api -j"$(nproc)" libslurmfull.la
)
