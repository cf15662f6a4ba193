/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

#include "slurm/slurm.h"
#include "src/common/parse_time.h"

bool value_time(const char *text, int64_t *seconds)
{
	struct tm parts = { .tm_isdst = -1 };
	const char *end;

	*seconds = 0;
	if (!*text || !strcasecmp(text, "Unknown") ||
	    !strcasecmp(text, "None") ||
	    !number_parse(text, MOST_SECONDS, seconds))
		return true;
	end = strptime(text, "%Y-%m-%d", &parts);
	if (!end || (*end != 'T' && *end != ' ') ||
	    !(end = strptime(end + 1, "%H:%M:%S", &parts)) || *end)
		return false;
	*seconds = mktime(&parts);
	return *seconds >= 0 && *seconds <= MOST_SECONDS;
}

bool value_duration(const char *text, int64_t *seconds)
{
	return (*seconds = number_parse_time(text)) != NONE;
}

bool value_period(const char *text, int64_t *seconds)
{
	static const char letters[] = "smhd";
	static const int units[] = { 1, 60, 3600, 86400 };
	size_t digits = strspn(text, "0123456789");
	const char *letter =
		text[digits] ? strchr(letters, text[digits]) : NULL;

	if (!letter)
		return value_duration(text, seconds);
	if (!digits || digits > 9 || text[digits + 1])
		return false;
	*seconds = strtoll(text, NULL, 10) * units[letter - letters];
	return true;
}

bool value_count(const char *text, int64_t *count)
{
	static const char letters[] = "KMGT";
	char *end;
	double value = strtod(text, &end);
	const char *letter = *end ? strchr(letters, *end) : NULL;

	if (letter) {
		value *= (double) (1LL << 10 * (letter - letters + 1));
		end++;
	}
	if (!isdigit((unsigned char) *text) || *end || value > 1e18)
		return false;
	*count = (int64_t) value;
	return true;
}
