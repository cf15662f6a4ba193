/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ledger/request.h"

#include <ctype.h>

#include "ledger/licence.h"
#include "util/number.h"

#define MOST_LISTED 8

demand_t *request_find(request_t *request, int resource)
{
	for (int i = 0; i < request->count; i++) {
		if (request->at[i].resource == resource)
			return &request->at[i];
	}
	return NULL;
}

static void add_suggestion(char **fault, const char *word, const names_t *known)
{
	const char *nearest = name_nearest(word, known->at, known->count);

	if (nearest) {
		xstrfmtcat(*fault, "; did you mean %s?", nearest);
		return;
	}
	for (int i = 0; known->count <= MOST_LISTED && i < known->count; i++)
		xstrfmtcat(*fault, "%s%s", i ? ", " : "; the choices are ",
			   known->at[i]);
}

static char *read_amount(const resource_t *resource, const char *value,
			 int64_t *amount)
{
	int variable = names_find(&resource->variable_names, value);
	char *fault;

	if (variable != NONE) {
		*amount = resource->variables[variable];
		return NULL;
	}
	switch (number_parse(value, MOST_AMOUNT, amount)) {
	case NUMBER_OK:
		return NULL;
	case NUMBER_TOO_LARGE:
		*amount = MOST_AMOUNT + 1LL;
		return NULL;
	default:
		break;
	}
	if (!isalpha((unsigned char) *value) && *value != '_')
		return xstrdup_printf(
			"%s:%.40s is not a whole number; write digits only, with no unit",
			resource->name, value);
	fault = xstrdup_printf("%s has no variable \"%.40s\"", resource->name,
			       value);
	add_suggestion(&fault, value, &resource->variable_names);
	return fault;
}

static char *add_demand(const model_t *model, int id, const char *value,
			request_t *request)
{
	const resource_t *resource = &model->resources[id];
	demand_t *demand = request_find(request, id);
	int64_t amount =
		resource->default_amount == NONE ? 1 : resource->default_amount;
	char *fault = value ? read_amount(resource, value, &amount) : NULL;

	if (fault)
		return fault;
	amount += demand ? demand->amount : 0;
	if (amount > MOST_AMOUNT)
		return xstrdup_printf(
			"the amount of %s overflows; the most that a job can ask for is %d",
			resource->name, MOST_AMOUNT);
	if (!demand && request->count == MOST_NAMED)
		return xstrdup_printf("a job can name at most %d resources",
				      MOST_NAMED);
	if (!demand)
		demand = &request->at[request->count++];
	*demand = (demand_t) { id, (int) amount, false, NONE };
	return NULL;
}

static char *describe_unknown(const licence_t *item, const names_t *choices)
{
	char *fault;

	if (!item->value && !item->name[strspn(item->name, "0123456789")])
		return xstrdup_printf(
			"\"%.40s\" stands alone; write a count after a colon, with no commas in it",
			item->name);
	fault = xstrdup_printf("there is no resource or licence \"%.40s\"",
			       item->name);
	add_suggestion(&fault, item->name, choices);
	return fault;
}

static char *check_other(const model_t *model, const licence_t *item,
			 is_licence_fn is_licence)
{
	char *slash = strchr(item->name, LAYER_SEPARATOR);
	names_t choices = { 0 };
	char *fault;

	if (slash) {
		bool is_layer;

		*slash = '\0';
		is_layer =
			names_find(&model->resource_names, item->name) != NONE;
		if (is_layer)
			return xstrdup_printf(
				"a job cannot name a layer; ask for %s itself",
				item->name);
		*slash = LAYER_SEPARATOR;
	}
	if (!is_licence)
		return NULL;
	choices.arena = arena_create();
	for (int id = 0; id < model->resource_count; id++)
		names_add(&choices, model->resources[id].name);
	fault = is_licence(item->name, &choices)
			? NULL
			: describe_unknown(item, &choices);
	arena_destroy(choices.arena);
	return fault;
}

static char *printable(char *fault)
{
	for (char *c = fault; c && *c; c++) {
		if (*c < ' ' || *c > '~')
			*c = '?';
	}
	return fault;
}

char *request_parse(const model_t *model, const char *text,
		    is_licence_fn is_licence, request_t *request)
{
	char *copy = xstrdup(text), *rest = copy, *first = NULL;
	licence_t item;

	request->count = 0;
	while (copy && licence_next(&rest, &item)) {
		int id = names_find(&model->resource_names, item.name);
		char *fault =
			id == NONE ? check_other(model, &item, is_licence)
				   : add_demand(model, id, item.value, request);

		if (!fault && id != NONE && item.nodes)
			fault = xstrdup_printf(
				"a job cannot name a layer; ask for %s itself",
				item.name);
		if (!fault && id != NONE && strchr(text, '|'))
			fault = xstrdup_printf(
				"%s cannot be one of a choice with |; list what the job needs, with commas",
				item.name);
		if (first)
			xfree(fault);
		else
			first = fault;
	}
	xfree(copy);
	return printable(first);
}

char *request_rewrite(const model_t *model, const char *text,
		      const request_t *request)
{
	char *copy = xstrdup(text), *rest = copy, *result = NULL;
	licence_t item;

	while (copy && licence_next(&rest, &item)) {
		if (names_find(&model->resource_names, item.name) == NONE)
			xstrfmtcat(result, "%s%s%s%s", result ? "," : "",
				   item.name, item.value ? ":" : "",
				   item.value ? item.value : "");
	}
	for (int i = 0; i < request->count; i++) {
		const demand_t *demand = &request->at[i];

		if (!demand->implied)
			xstrfmtcat(result, "%s%s:%d", result ? "," : "",
				   model->resources[demand->resource].name,
				   demand->amount);
	}
	xfree(copy);
	return result;
}

char *request_check_minimums(const model_t *model, const request_t *request)
{
	for (int i = 0; i < request->count; i++) {
		const demand_t *demand = &request->at[i];
		const resource_t *resource =
			&model->resources[demand->resource];

		if (demand->amount < resource->minimum)
			return xstrdup_printf(
				"%s:%d is below the minimum of %" PRId64,
				resource->name, demand->amount,
				resource->minimum);
	}
	return NULL;
}

void request_add_defaults(const model_t *model, request_t *request)
{
	for (int id = 0; id < model->resource_count; id++) {
		int64_t amount = model->resources[id].default_amount;

		if (amount > 0 && request->count < MOST_DEMANDS &&
		    !request_find(request, id))
			request->at[request->count++] =
				(demand_t) { id, (int) amount, true, NONE };
	}
}

void request_drop_zeros(request_t *request)
{
	int kept = 0;

	for (int i = 0; i < request->count; i++) {
		if (request->at[i].amount)
			request->at[kept++] = request->at[i];
	}
	request->count = kept;
}

int request_amount(const request_t *request, int resource)
{
	const demand_t *demand = request_find((request_t *) request, resource);

	return demand ? demand->amount : 0;
}
