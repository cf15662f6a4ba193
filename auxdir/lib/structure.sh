# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# The rules of doc/architecture.md that a script can check.

# Each folder may include those after it.
FOLDER_ORDER=(plugins/entry plugins/prep plugins/ctld plugins/cons_tres
	plugins/topology src/cli src/simulate src/history plugins/compat src/sched
	src/place src/ledger src/config src/model src/util)

includes_run_one_way() {
	local folder above=entry status=0

	for folder in "${FOLDER_ORDER[@]:1}"; do
		grep -rnE "^#include \"($above)/" "$TOP/$folder" && status=1
		above+="|${folder#*/}"
	done
	return "$status"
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
		"$TOP"/src/{sched,place,ledger,model}
}

# An error that the compiler joins from two lines cannot be found with grep.
messages_are_whole() {
	! grep -rlzP '(?<!\\n)"\n\s+"' "$TOP"/{src,plugins} --include='*.[ch]'
}

check_structure() {
	count "includes run one way" includes_run_one_way
	count "calls form no circle" calls_form_no_circle
	count "no two types share a name" types_have_own_names
	count "the core has no clock or Slurm record" core_has_no_clock_and_no_slurm_record
	count "messages are whole" messages_are_whole
}
