/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/internal.h"

void record_price_write(const model_t *model, const demand_t *demand,
			const ints_t *nodes, char **text)
{
	xstrcat(*text, PRICE_MARK);
	if (demand->terms &&
	    strlen(*text) + strlen(demand->terms) <= LONGEST_RECORD)
		xstrfmtcat(*text, " %s", demand->terms);
	record_write_lower(model, "on", demand->prices, nodes, text);
	xstrcat(*text, "}");
}

void record_price_read(arena_t *arena, const model_t *model, const char *data,
		       int dearest, const ints_t *nodes, demand_t *demand)
{
	char *terms =
		data ? arena_strndup(arena, data, strcspn(data, "}")) : NULL;
	char *groups = terms ? strstr(terms, " on=") : NULL;

	if (groups)
		*groups = '\0';
	demand->prices =
		record_read_lower(arena, model, data, "on", dearest, nodes);
	/* The node that they were for may have left the job. */
	demand->terms =
		terms && *terms &&
				price_dearest(demand, nodes->count) == dearest
			? terms + 1
			: NULL;
}
