/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ledger/record_price.h"

#include "util/hosts.h"
#include "util/number.h"
#include "util/sort.h"

#define CHEAPER " on="

/* Accounting keeps a comment in 64 KiB. */
#define LONGEST_RECORD 40000
#define MOST_NODES_READ 1000000

static void write_cheaper(const model_t *model, const demand_t *demand,
			  const ints_t *nodes, char **text)
{
	entry_t *sorted = xcalloc(nodes->count + 1, sizeof(*sorted));
	ints_t group = { xcalloc(nodes->count + 1, sizeof(int)), 0 };
	int dearest = price_dearest(demand, nodes->count), count = 0;
	size_t length = strlen(*text);

	for (int i = 0; i < nodes->count; i++) {
		if (demand->prices[i] < dearest && nodes->at[i] != NONE)
			sorted[count++] =
				(entry_t) { demand->prices[i], nodes->at[i] };
	}
	sort_entries(sorted, count);
	for (int i = 0; i < count; i++) {
		char *hosts;

		group.at[group.count++] = sorted[i].item;
		if (i + 1 < count && sorted[i + 1].key == sorted[i].key)
			continue;
		hosts = hosts_format(&model->nodes, &group);
		if ((length += strlen(hosts) + 16) <= LONGEST_RECORD &&
		    !strpbrk(hosts, " ;|}"))
			xstrfmtcat(*text, CHEAPER "%" PRId64 ":%s",
				   sorted[i].key, hosts);
		xfree(hosts);
		group.count = 0;
	}
	xfree(sorted);
	xfree(group.at);
}

void record_price_write(const model_t *model, const demand_t *demand,
			const ints_t *nodes, char **text)
{
	xstrcat(*text, PRICE_MARK);
	if (demand->terms &&
	    strlen(*text) + strlen(demand->terms) <= LONGEST_RECORD)
		xstrfmtcat(*text, " %s", demand->terms);
	write_cheaper(model, demand, nodes, text);
	xstrcat(*text, "}");
}

/* Lists the names of a group, and the price by each name. */
static void read_group(char *group, names_t *names, ints_t *prices,
		       int64_t *allowance)
{
	const char *number = strsep(&group, ":");
	ints_t ids = { 0 };
	int64_t price;

	if (!group || number_parse(number, MOST_AMOUNT, &price))
		price = NONE;
	else
		hosts_expand(group, names, &ids, allowance);
	while (prices->count < names->count)
		ints_push(names->arena, prices, (int) price);
}

void record_price_read(arena_t *arena, const model_t *model, const char *data,
		       int dearest, const ints_t *nodes, demand_t *demand)
{
	char *terms =
		data ? arena_strndup(arena, data, strcspn(data, "}")) : NULL;
	char *groups = terms ? strstr(terms, CHEAPER) : NULL, *rest = NULL;
	int *prices = ARENA_NEW(arena, int, nodes->count);
	int64_t allowance = MOST_NODES_READ;
	names_t cheaper = { .arena = arena };
	ints_t by_name = { ARENA_NEW(arena, int, 0) };

	if (groups)
		*groups++ = '\0';
	for (char *pair = groups ? strtok_r(groups, " ", &rest) : NULL; pair;
	     pair = strtok_r(NULL, " ", &rest)) {
		if (!strcmp(strsep(&pair, "="), "on") && pair)
			read_group(pair, &cheaper, &by_name, &allowance);
	}
	for (int i = 0; i < nodes->count; i++) {
		int id = nodes->at[i] == NONE
				 ? NONE
				 : names_find(&cheaper,
					      model->nodes.at[nodes->at[i]]);

		prices[i] = id == NONE ? dearest : by_name.at[id];
	}
	demand->prices = prices;
	/* The node that they were for may have left the job. */
	demand->terms =
		terms && *terms &&
				price_dearest(demand, nodes->count) == dearest
			? terms + 1
			: NULL;
}
