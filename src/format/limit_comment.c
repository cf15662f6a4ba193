/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/format.h"

#define TAG "strata/1 limit "

static const char *const shed_names[] = { "no", "due", "done" };

static void read_schedule(const char *comment, limit_t *limit)
{
	char repeat[16];

	pairs_text(comment, "repeat", repeat, sizeof(repeat));
	limit->first = pairs_number(comment, "first", LIMIT_ENDLESS, 0);
	limit->length = pairs_number(comment, "for", WEEK, 0);
	/* One that cannot be read holds all the time. */
	limit->repeat =
		limit->first && limit->length
			? MAX(text_among(repeat, limit_repeat_names, REPEATS),
			      REPEAT_NO)
			: REPEAT_NO;
	limit->shed_for =
		pairs_number(comment, "shed_for", LIMIT_ENDLESS, NONE);
	if (limit->repeat && limit->shed_for != NONE)
		limit->shed = SHED_DUE;
}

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
	pairs_text(comment, "name", limit->label, sizeof(limit->label));
	limit->share = (int) pairs_number(comment, "share", 100, 0);
	if (limit->share && limit->layer != NONE)
		limit->count = limit_count_of_share(model, limit);
	read_schedule(comment, limit);
	return true;
}

/*
 * A release that knows no schedules holds such a limit all the time, and must
 * not shed for it.
 */
char *limit_write(const limit_t *limit)
{
	char *text = xstrdup_printf(
		TAG "layer=%s count=%" PRId64 " shed=%s", limit->name,
		limit->count,
		shed_names[limit->repeat ? SHED_NO : limit->shed]);

	if (*limit->label)
		xstrfmtcat(text, " name=%s", limit->label);
	if (limit->share)
		xstrfmtcat(text, " share=%d", limit->share);
	if (limit->repeat)
		xstrfmtcat(text, " repeat=%s first=%" PRId64 " for=%" PRId64,
			   limit_repeat_names[limit->repeat],
			   (int64_t) limit->first, (int64_t) limit->length);
	if (limit->repeat && limit->shed)
		xstrfmtcat(text, " shed_for=%" PRId64,
			   (int64_t) limit->shed_for);
	return text;
}
