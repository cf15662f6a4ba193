/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/format.h"

#define ENDS "}\n"

bool pairs_next(const char **text, stored_pair_t *pair)
{
	const char *word = *text ? *text + strspn(*text, " ") : "";
	size_t length = strcspn(word, " " ENDS);

	*pair = (stored_pair_t) { word, strcspn(word, "= " ENDS) };
	pair->value = word + MIN(pair->key_length + 1, length);
	pair->value_length = word + length - pair->value;
	*text = word + length;
	return length;
}

bool pair_has_key(const stored_pair_t *pair, const char *key)
{
	return pair->key_length == strlen(key) &&
	       !strncmp(pair->key, key, pair->key_length);
}

bool pairs_text(const char *text, const char *key, char *value, size_t size)
{
	stored_pair_t pair;

	*value = '\0';
	while (pairs_next(&text, &pair)) {
		if (pair_has_key(&pair, key))
			return (size_t) snprintf(value, size, "%.*s",
						 (int) pair.value_length,
						 pair.value) < size;
	}
	return false;
}

int64_t pairs_number(const char *text, const char *key, int64_t most,
		     int64_t otherwise)
{
	char digits[24];
	int64_t number;

	return pairs_text(text, key, digits, sizeof(digits)) &&
			       !number_parse(digits, most, &number)
		       ? number
		       : otherwise;
}
