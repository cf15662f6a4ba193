/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/util.h"

static time_t offset_at(time_t moment)
{
	struct tm parts = { 0 };

	localtime_r(&moment, &parts);
	return parts.tm_gmtoff;
}

time_t clock_local(time_t moment)
{
	return moment + offset_at(moment);
}

/* mktime() settles a repeated hour by what it was last asked. */
time_t clock_moment(time_t local, bool later)
{
	time_t before = local - offset_at(local - DAY),
	       after = local - offset_at(local + DAY);
	bool is_before = clock_local(before) == local;

	if (is_before != (clock_local(after) == local))
		return is_before ? before : after;
	return later ? MAX(before, after) : MIN(before, after);
}
