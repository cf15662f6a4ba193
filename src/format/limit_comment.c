/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/format.h"

#define TAG "strata/1 limit "

static const char *const shed_names[] = { "no", "due", "done" };

bool limit_read(const model_t *model, const char *comment, limit_t *limit)
{
	char shed[8];

	if (xstrncmp(comment, TAG, strlen(TAG)))
		return false;
	limit->count = pairs_number(comment, "count", UNLIMITED, NONE);
	pairs_text(comment, "layer", limit->name, sizeof(limit->name));
	pairs_text(comment, "shed", shed, sizeof(shed));
	limit->shed = MAX(text_among(shed, shed_names, COUNT_OF(shed_names)),
			  SHED_NO);
	limit->layer = limit->count == NONE
			       ? NONE
			       : license_string_layer(model, limit->name);
	return true;
}

char *limit_write(const limit_t *limit)
{
	return xstrdup_printf(TAG "layer=%s count=%" PRId64 " shed=%s",
			      limit->name, limit->count,
			      shed_names[limit->shed]);
}
