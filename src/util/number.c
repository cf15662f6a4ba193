/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/util.h"

#include "src/common/parse_time.h"

number_fault_t number_parse(const char *text, int64_t most, int64_t *value)
{
	int64_t sum = 0;

	if (!*text || text[strspn(text, "0123456789")])
		return NUMBER_MALFORMED;
	for (; *text; text++) {
		int digit = *text - '0';

		if (sum > most / 10 || sum * 10 > most - digit)
			return NUMBER_TOO_LARGE;
		sum = sum * 10 + digit;
	}
	*value = sum;
	return NUMBER_OK;
}

bool number_parse_count(const char *text, int most, int *count)
{
	int64_t value = 0;
	bool is_sound = !text || (!number_parse(text, most, &value) && value);

	*count = (int) value;
	return is_sound;
}

int number_parse_time(const char *text)
{
	int seconds;

	/* Slurm's reader overflows. */
	for (const char *c = text; *c; c++) {
		if (strspn(c, "0123456789") >
		    (c == text && !strchr(c, '-') ? 5 : 4))
			return NONE;
	}
	seconds = time_str2secs(text);
	return seconds < 0 ? NONE : seconds;
}

int number_highest(const int *amounts, int count)
{
	int highest = 0;

	for (int i = 0; i < count; i++)
		highest = MAX(highest, amounts[i]);
	return highest;
}
