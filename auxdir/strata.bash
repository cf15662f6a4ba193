# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Completion for strata. The options come from each command's --help.

_strata() {
	local word=${COMP_WORDS[COMP_CWORD]} words=

	if [ "$COMP_CWORD" = 1 ]; then
		words="check show why place limit simulate fit --help --version"
	elif [[ $word == -* ]]; then
		words="--help $("$1" "${COMP_WORDS[1]}" --help 2>/dev/null |
			grep -Eo -- '--[a-z-]+' | sort -u)"
	elif [ "${COMP_WORDS[1]}" = why ]; then
		words=$(squeue -h -t PD -O JobID 2>/dev/null)
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _strata strata
