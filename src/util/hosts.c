/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/util.h"

#include "src/common/hostlist.h"

#define SEPARATORS ", \t\n"
#define DIGITS "0123456789"
#define LONGEST_NAME 255
#define MOST_IN_BRACKETS 65536

/* Slurm holds a name's last digits in 64 bits, and garbles longer runs. */
#define MOST_DIGITS 18

typedef struct {
	const char *at;
	int64_t names; /* that the item expands to */
	size_t length; /* of the longest of them */
} scan_t;

static bool scan_number(scan_t *scan, int64_t *value, size_t *width)
{
	size_t digits = strspn(scan->at, DIGITS);

	if (!digits || digits > MOST_DIGITS)
		return false;
	*value = strtoll(scan->at, NULL, 10);
	*width = MAX(*width, digits);
	scan->at += digits;
	return true;
}

static const char *scan_brackets(scan_t *scan)
{
	const char *malformed =
		"brackets must hold numbers and ranges; write them like [01-04,09]";
	int64_t count = 0;
	size_t width = 0;

	do {
		int64_t low, high;

		scan->at++;
		if (!scan_number(scan, &low, &width))
			return malformed;
		high = low;
		if (*scan->at == '-') {
			scan->at++;
			if (!scan_number(scan, &high, &width))
				return malformed;
		}
		if (high < low)
			return "a range runs backwards; put the lower end first";
		count += high - low + 1;
		if (count > MOST_IN_BRACKETS)
			return "brackets hold more than 65536 numbers; split them";
	} while (*scan->at == ',');
	if (*scan->at != ']')
		return *scan->at ? malformed : "a [ is not closed; add the ]";
	scan->at++;
	scan->names = MIN(scan->names * count, INT_MAX);
	scan->length += width;
	return NULL;
}

static const char *scan_item(scan_t *scan)
{
	while (*scan->at && !strchr(SEPARATORS, *scan->at)) {
		const char *fault = NULL;

		if (*scan->at == '[') {
			fault = scan_brackets(scan);
		} else if (!isgraph((unsigned char) *scan->at) ||
			   strchr("]\"'=;{}\\", *scan->at)) {
			fault = "it holds a character that no name can; separate plain names with commas";
		} else {
			scan->at++;
			scan->length++;
		}
		if (fault)
			return fault;
	}
	if (scan->length > LONGEST_NAME)
		return "a name is longer than 255 characters; shorten it";
	return NULL;
}

static void add_names(const char *item, names_t *names, ints_t *ids)
{
	hostlist_t *list;
	char *name;

	if (!strchr(item, '[')) {
		ints_push(names->arena, ids, names_add(names, item));
		return;
	}
	/* Slurm splits a suffix's digits off a name, so they stay here. */
	const char *suffix = strrchr(item, ']') + 1;
	char *ranges = xstrndup(item, suffix - item);

	list = hostlist_create_dims(ranges, 1);
	while (list && (name = hostlist_shift_dims(list, 1))) {
		char whole[LONGEST_NAME + 1];

		snprintf(whole, sizeof(whole), "%s%s", name, suffix);
		ints_push(names->arena, ids, names_add(names, whole));
		free(name);
	}
	FREE_NULL_HOSTLIST(list);
	xfree(ranges);
}

static char *without_blanks_in_brackets(const char *expression)
{
	char *text = xmalloc(strlen(expression) + 1), *end = text;
	char last = 0;
	bool inside = false;

	for (const char *c = expression; *c; c++) {
		if (*c == '[' || *c == ']')
			inside = *c == '[';
		/* [1 2] is a fault, not [12]. */
		if (!inside || !isblank((unsigned char) *c) ||
		    (isdigit((unsigned char) last) &&
		     isdigit((unsigned char) c[1])))
			last = *end++ = *c;
	}
	return text;
}

const char *hosts_expand(const char *expression, names_t *names, ints_t *ids,
			 int64_t *allowance)
{
	char *text = without_blanks_in_brackets(expression);
	const char *start = text, *fault = NULL;

	while (!fault && *(start += strspn(start, SEPARATORS))) {
		scan_t scan = { .at = start, .names = 1 };

		fault = scan_item(&scan);
		if (!fault && scan.names > *allowance)
			fault = "it expands to more names than the limit; check its ranges";
		if (!fault) {
			char *item = xstrndup(start, scan.at - start);

			*allowance -= scan.names;
			add_names(item, names, ids);
			xfree(item);
		}
		start = scan.at;
	}
	xfree(text);
	return fault;
}

static bool ends_in_long_number(const char *name)
{
	size_t length = strlen(name), digits = 0;

	while (digits < length &&
	       isdigit((unsigned char) name[length - digits - 1]))
		digits++;
	return digits > MOST_DIGITS;
}

char *hosts_join(const char *const *names, int count, bool sort)
{
	hostlist_t *list = hostlist_create_dims(NULL, 1);
	char *ranges, *text, *end = NULL;

	for (int i = 0; i < count; i++) {
		if (!ends_in_long_number(names[i]))
			hostlist_push_host_dims(list, names[i], 1);
	}
	if (sort)
		hostlist_sort(list);
	ranges = hostlist_ranged_string_xmalloc_dims(list, 1, 1);
	/* Appending relies on zeros after the end, which that buffer lacks. */
	text = xstrdup(ranges);
	xfree(ranges);
	hostlist_destroy(list);
	for (int i = 0; i < count; i++) {
		if (ends_in_long_number(names[i]))
			xstrfmtcatat(text, &end, "%s%s", *text ? "," : "",
				     names[i]);
	}
	return text;
}

char *hosts_format(const names_t *names, const ints_t *ids)
{
	const char **list = xcalloc(ids->count + 1, sizeof(*list));
	char *text;

	for (int i = 0; i < ids->count; i++)
		list[i] = names->at[ids->at[i]];
	text = hosts_join(list, ids->count, true);
	xfree(list);
	return text;
}
