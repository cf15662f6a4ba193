# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Packages, privileges and progress.

# Debian's, which sees Debian's modules whatever else is first in PATH.
# shellcheck disable=SC2034 # for the other files
PYTHON=/usr/bin/python3

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	else
		sudo "$@"
	fi
}

need_packages() {
	local package missing=()

	for package; do
		if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" \
			2>/dev/null)" != installed ]; then
			missing+=("$package")
		fi
	done
	if [ ${#missing[@]} = 0 ]; then
		return
	fi
	echo "Installing Debian packages: ${missing[*]}"
	as_root true
	as_root apt-get -qq update || true
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y \
		--no-install-recommends install "${missing[@]}" >/dev/null
}

# stage TITLE FUNCTION: runs it with its output in a log, and a dot for every
# hundred lines. Must not be called in a condition, which would undo set -e.
stage() {
	local log=$BUILD/log/$2.log started=$SECONDS status

	mkdir -p "$BUILD/log"
	printf '%s ' "$1"
	shift
	set +e
	(
		set -e
		"$@"
	) 2>&1 | tee "$log" | show_dots
	status=${PIPESTATUS[0]}
	set -e
	if [ "$status" != 0 ]; then
		echo " failed; the end of $log:"
		tail -n 40 "$log"
		exit 1
	fi
	echo " $((SECONDS - started)) s"
}

show_dots() {
	local count=0

	while read -r _; do
		if [ $((count++ % 100)) = 0 ]; then
			printf .
		fi
	done
}
