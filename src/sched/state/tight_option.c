/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/state/state.h"

#define SITE_KEY "strata_tight"

static const char *const names[] = {
	[TIGHT_NO] = "no", [TIGHT_SWITCH] = "switch", [TIGHT_LEAVES] = "leaves"
};

const char *tight_kind_name(tight_kind_t kind)
{
	return names[kind];
}

static char *parse(const char *name, const char *text, tight_option_t *option)
{
	size_t length = strcspn(text, "@");
	int bound = text[length] ? number_parse_time(text + length + 1) : NONE;

	*option = (tight_option_t) { TIGHT_NO, NONE };
	for (int kind = 0; kind < COUNT_OF(names); kind++) {
		if (length != strlen(names[kind]) ||
		    strncasecmp(text, names[kind], length) != 0 ||
		    (text[length] && (bound == NONE || kind == TIGHT_NO)))
			continue;
		*option = (tight_option_t) { kind, bound };
		return NULL;
	}
	return xstrdup_printf(
		"%s is \"%.40s\"; write no, switch or leaves, and to bound the wait add @MINUTES, as in leaves@240",
		name, text);
}

char *tight_option_parse(const char *text, tight_option_t *option)
{
	return parse("--tight", text, option);
}

char *tight_option_of_site(const char *scheduler_parameters,
			   tight_option_t *option)
{
	const char *key = xstrcasestr(scheduler_parameters, SITE_KEY);
	char *text, *fault;

	if (!key)
		return parse(SITE_KEY, names[TIGHT_NO], option);
	key += strlen(SITE_KEY);
	key += *key == '=';
	text = xstrdup(key);
	text[strcspn(text, ",")] = '\0';
	fault = parse(SITE_KEY, text, option);
	xfree(text);
	return fault;
}
