/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/internal.h"

#define MOST_NODES_READ 1000000

void record_write_lower(const model_t *model, const char *key,
			const int *amounts, const ints_t *nodes, char **text)
{
	entry_t *sorted = xcalloc(nodes->count + 1, sizeof(*sorted));
	ints_t group = { xcalloc(nodes->count + 1, sizeof(int)), 0 };
	int highest = number_highest(amounts, nodes->count), count = 0;
	size_t length = strlen(*text);

	for (int i = 0; i < nodes->count; i++) {
		if (amounts[i] < highest && nodes->at[i] != NONE)
			sorted[count++] =
				(entry_t) { amounts[i], nodes->at[i] };
	}
	sort_entries(sorted, count);
	for (int i = 0; i < count && length <= LONGEST_RECORD; i++) {
		char *hosts;

		group.at[group.count++] = sorted[i].item;
		if (i + 1 < count && sorted[i + 1].key == sorted[i].key)
			continue;
		hosts = hosts_format(&model->nodes, &group);
		length += strlen(key) + strlen(hosts) + strlen(" =2147483647:");
		if (length <= LONGEST_RECORD && !strpbrk(hosts, " ;|}"))
			xstrfmtcat(*text, " %s=%" PRId64 ":%s", key,
				   sorted[i].key, hosts);
		xfree(hosts);
		group.count = 0;
	}
	xfree(sorted);
	xfree(group.at);
}

/* Lists the names of a group, and the amount by each name. */
static void read_group(char *group, names_t *names, ints_t *amounts,
		       int64_t *allowance)
{
	const char *number = strsep(&group, ":");
	ints_t ids = { 0 };
	int64_t amount;

	if (!group || number_parse(number, MOST_AMOUNT, &amount))
		amount = NONE;
	else
		hosts_expand(group, names, &ids, allowance);
	while (amounts->count < names->count)
		ints_push(names->arena, amounts, (int) amount);
}

int *record_read_lower(arena_t *arena, const model_t *model, const char *data,
		       const char *key, int highest, const ints_t *nodes)
{
	int *amounts = ARENA_NEW(arena, int, nodes->count);
	int64_t allowance = MOST_NODES_READ;
	names_t lower = { .arena = arena };
	ints_t by_name = { ARENA_NEW(arena, int, 0) };

	for (stored_pair_t pair; pairs_next(&data, &pair);) {
		if (pair_has_key(&pair, key))
			read_group(arena_strndup(arena, pair.value,
						 pair.value_length),
				   &lower, &by_name, &allowance);
	}
	for (int i = 0; i < nodes->count; i++) {
		int id = nodes->at[i] == NONE
				 ? NONE
				 : names_find(&lower,
					      model->nodes.at[nodes->at[i]]);

		amounts[i] = id == NONE ? highest : by_name.at[id];
	}
	return amounts;
}
