/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "power/power.h"

#define BLANKS " \t"

/* Monitoring prints floats in any form, such as 1.2e+04. */
static bool read_number(char **text, double *number)
{
	char *start = *text + strspn(*text, BLANKS);

	*number = strtod(start, text);
	return isdigit((unsigned char) *start) &&
	       *number < (double) UNLIMITED / 1e9;
}

static bool read_unit(char **text, int64_t *watts)
{
	char *start = *text + strspn(*text, BLANKS), one[LONGEST_UNIT];
	int length = (int) strcspn(start, BLANKS);

	*watts = 1;
	if (!isalpha((unsigned char) *start))
		return !**text || start > *text;
	*text = start + length;
	return snprintf(one, sizeof(one), "1%.*s", length, start) <
		       (int) sizeof(one) &&
	       !amount_parse(one, "W", UINT32_MAX, watts);
}

static const char *read_figures(char *text, layer_reading_t *reading)
{
	double amount, seconds;
	int64_t unit;

	if (!text || !read_number(&text, &amount) || !read_unit(&text, &unit))
		return "has no amount that can be read; write it as in 12500 or 12.5 kW";
	reading->watts = (int64_t) (amount * (double) unit + 0.5);
	if (!text[strspn(text, BLANKS)])
		return NULL;
	if (!read_number(&text, &seconds) || *text)
		return "has more than a layer, an amount and a time in seconds since 1970";
	reading->time = (time_t) seconds;
	return NULL;
}

int readings_parse(arena_t *arena, char *text, time_t written,
		   layer_reading_t **readings)
{
	int count = 0, number = 0;

	*readings = NULL;
	text_normalise(text);
	for (char *line; (line = strsep(&text, "\n"));) {
		layer_reading_t reading = { ++number, .time = written };

		line = text_trim(strsep(&line, "#"));
		if (!*line)
			continue;
		reading.layer = strsep(&line, BLANKS);
		reading.fault = read_figures(line, &reading);
		*ARENA_PUSH(arena, *readings, count) = reading;
	}
	return count;
}
