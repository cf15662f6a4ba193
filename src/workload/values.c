/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

#include "slurm/slurm.h"
#include "src/common/parse_time.h"

/* Past the fraction of a second, which pandas writes. */
static const char *past_fraction(const char *text)
{
	return *text && strchr(".,", *text)
		       ? text + 1 + strspn(text + 1, DIGITS)
		       : text;
}

static bool read_date(const char *text, int64_t *seconds)
{
	struct tm parts = { .tm_isdst = -1 }, zone = { 0 };
	const char *end =
		strspn(text, DIGITS) == 4
			? strptime(text,
				   text[4] == '/' ? "%Y/%m/%d" : "%Y-%m-%d",
				   &parts)
			: NULL;

	if (!end || (*end != 'T' && *end != ' ') ||
	    !(end = strptime(end + 1, "%H:%M:%S", &parts)))
		return false;
	if (!*(end = past_fraction(end)))
		*seconds = mktime(&parts);
	else if ((end = strptime(end, "%z", &zone)) && !*end)
		*seconds = timegm(&parts) - zone.tm_gmtoff;
	else
		return false;
	return true;
}

/*
 * A spreadsheet keeps a date as days since 1900, with the time as a fraction.
 */
static bool is_day_number(const char *text, size_t digits)
{
	return digits == strlen("45548") && text[digits] &&
	       text[digits + 1 + strspn(text + digits + 1, "0")];
}

bool value_time(const char *text, int64_t *seconds)
{
	size_t digits = strspn(text, DIGITS);

	*seconds = 0;
	if (!*text || !strcasecmp(text, "Unknown") || !strcasecmp(text, "None"))
		return true;
	if (digits && !*past_fraction(text + digits) &&
	    !is_day_number(text, digits))
		*seconds = strtoll(text, NULL, 10);
	else if (!read_date(text, seconds))
		return false;
	return *seconds >= 0 && *seconds <= MOST_SECONDS;
}

/* pandas writes 1 days 12:00:00. */
bool value_duration(const char *text, int64_t *seconds)
{
	const char *days = strstr(text, " days ");
	char plain[40];

	if (days)
		snprintf(plain, sizeof(plain), "%.*s-%s", (int) (days - text),
			 text, days + strlen(" days "));
	return (*seconds = number_parse_time(days ? plain : text)) != NONE;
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

/*
 * Three digits after a point or a comma may be thousands, so they are refused.
 */
bool value_count(const char *text, int base, int64_t *count)
{
	static const char letters[] = "KMGT";
	const char *mark = text + strspn(text, DIGITS), *letter;
	char *end;
	double value = strtod(text, &end);

	if (!strcmp(end, ",0") || !strcmp(end, ",00"))
		end += strlen(end);
	letter = *end ? strchr(letters, *end) : NULL;
	for (int i = 0; letter && i <= letter - letters; i++)
		value *= base;
	if (mark == text || *(end + !!letter) || value > 1e18 ||
	    (*mark == '.' && !letter && strlen(mark) == strlen(".000") &&
	     isdigit((unsigned char) mark[2])))
		return false;
	*count = (int64_t) value;
	return true;
}
