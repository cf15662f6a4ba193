/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/format.h"

char *layers_in_use_check(const model_t *model, const char *name,
			  const char *comment, const char *licences,
			  const char *plain)
{
	char *copy = xstrdup(licences), *rest = copy, *fault = NULL;
	limit_t limit = { 0 };
	license_item_t item;

	if (limit_read(model, comment, &limit) && limit.count != NONE &&
	    limit.layer == NONE)
		fault = xstrdup_printf(
			"there is no layer %s, so its limit would bind nothing; keep the layer as it was, or first run strata limit --clear %s",
			limit.name, limit.name);
	while (!fault && license_string_next(&rest, &item)) {
		if (strchr(item.name, LAYER_SEPARATOR) &&
		    !strchr(item.name, '@') && !xstrstr(plain, item.name) &&
		    license_string_layer(model, item.name) == NONE)
			fault = xstrdup_printf(
				"there is no layer %s, so reservation %s would keep nothing; keep the layer as it was, or first change the reservation",
				item.name, name);
	}
	xfree(copy);
	return fault;
}
