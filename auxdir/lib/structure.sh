# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# The rules of doc/architecture.md that a script can check.

MOST_FILES=16

source_folders() {
	(cd "$TOP" && find src plugins -name '*.c' -printf '%h\n' | sort -u)
}

# Prints "folder included" for each pair. Any part may include its whole.
list_includes() {
	local folder

	for folder in $(source_folders); do
		sed -nE 's|^#include "(.*)/\w+\.h"|\1|p' "$TOP/$folder"/*.[ch] |
			awk -v own="${folder#*/}" '!/^src\// && index(own "/", $0 "/") != 1 { print own, $0 }'
	done
}

includes_form_no_circle() {
	list_includes | sort -u | tsort | grep -c . >/dev/null
}

core_includes_no_plugin() {
	! grep -rnE '^#include "(compat|ctld|cons_tres|topology|slurmd|cli|simulate)/' \
		"$TOP"/src/{util,model,price,ledger,format,config,power,throttle,place,sched,workload}
}

folders_are_small() {
	! (cd "$TOP" && find src plugins testsuite -name '*.c' -printf '%h\n') | sort | uniq -c |
		awk -v most="$MOST_FILES" '$1 > most' | grep .
}

internal_headers_stay_inside() {
	! (cd "$TOP" && grep -rE '^#include ".*/internal.h"' src plugins) |
		grep -vE '^\w+/(.*)/\w+\.[ch]:#include "\1/internal.h"'
}

# Prints "caller callee" for each pair of object files.
list_calls() {
	find "$WORK/strata/src" "$WORK/strata/plugins" -name '*.o' -print0 |
		xargs -0 nm -A -g | awk '
			{ sub(/:.*/, "", $1) }
			$2 == "U" { users[$3] = users[$3] " " $1 }
			$2 == "T" { home[$3] = $1 }
			END {
				for (name in home)
					for (i = split(users[name], list); i; i--)
						print list[i], home[name]
			}'
}

calls_form_no_circle() {
	list_calls | sort -u | tsort | grep -c . >/dev/null
}

types_have_own_names() {
	! grep -rhoE '^(\}|typedef struct \w+) \w+_t;' "$TOP"/{src,plugins,testsuite} |
		grep -oE '\w+_t;' | sort | uniq -d | grep .
}

core_has_no_clock_and_no_slurm_record() {
	! grep -rnE '\btime\(|\b(bitstr|list|(job|node|part)_record)_t\b' \
		"$TOP"/src/{sched,place,power,throttle,ledger,format,price,model}
}

# Slurm's records that no plugin is meant to read.
private_layout_is_in_compat() {
	local names='licenses_t|avail_res\w*|sock_gres\w*|gres_(job_|node_)?state_t|sched_weight'

	names+='|(node_use|part_res)_record_t|slurmctld_(config|diag_stats)|default_slurm_config_file'
	! grep -rnwE "$names" "$TOP"/{src,plugins} --include='*.[ch]' --exclude-dir=compat
}

# An error that the compiler joins from two lines cannot be found with grep.
messages_are_whole() {
	! grep -rlzP '(?<!\\n)"\n\s+"' "$TOP"/{src,plugins} --include='*.[ch]'
}

check_structure() {
	count "includes form no circle" includes_form_no_circle
	count "the core includes no plugin" core_includes_no_plugin
	count "folders are small" folders_are_small
	count "internal headers stay inside" internal_headers_stay_inside
	count "calls form no circle" calls_form_no_circle
	count "no two types share a name" types_have_own_names
	count "the core has no clock or Slurm record" core_has_no_clock_and_no_slurm_record
	count "Slurm's private layout is in compat" private_layout_is_in_compat
	count "messages are whole" messages_are_whole
}
