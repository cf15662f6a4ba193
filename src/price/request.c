/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "price/price.h"

#define MOST_LISTED 8

static bool names_a_share(const char *name)
{
	return *name && name[strlen(name) - 1] == SHARE_MARK;
}

int request_resource(const model_t *model, const char *name)
{
	char *bare =
		names_a_share(name) ? xstrndup(name, strlen(name) - 1) : NULL;
	int id = names_find(&model->resource_names, bare ? bare : name);

	xfree(bare);
	return id;
}

demand_t *request_find(const request_t *request, int resource)
{
	for (int i = 0; i < request->count; i++) {
		if (request->at[i].resource == resource)
			return (demand_t *) &request->at[i];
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

static char *read_with_unit(const resource_t *resource, const char *value,
			    int64_t *amount)
{
	amount_fault_t fault =
		amount_parse(value, resource->unit, MOST_AMOUNT, amount);

	return fault ? xstrdup_printf(
			       "%s:%.40s %s; %s is counted in %s, so write it as in 12500 or \"%s\"",
			       resource->name, value, amount_describe(fault),
			       resource->name, resource->unit,
			       amount_text(12500, resource->unit).text)
		     : NULL;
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
	if (resource->unit && !isalpha((unsigned char) *value) && *value != '_')
		return read_with_unit(resource, value, amount);
	if (!isalpha((unsigned char) *value) && *value != '_')
		return xstrdup_printf(
			"%s:%.40s is not a whole number; write digits only, with no unit",
			resource->name, value);
	fault = xstrdup_printf("%s has no variable \"%.40s\"", resource->name,
			       value);
	add_suggestion(&fault, value, &resource->variable_names);
	return fault;
}

/* Sets *share to NONE if the item is a count. */
static char *read_share(const resource_t *resource, const license_item_t *item,
			int *share)
{
	int64_t stored = 1;

	*share = NONE;
	if (names_a_share(item->name)) {
		if (!item->value || !number_parse(item->value, 100, &stored))
			*share = (int) stored;
	} else if (!item->value || !amount_parse_share(item->value, share)) {
		*share = !item->value && resource->rate_count ? 100 : NONE;
		return NULL;
	}
	if (!resource->rate_count)
		return xstrdup_printf(
			"%s has no rates to take a share of; ask for a count",
			resource->name);
	if (*share == NONE)
		return xstrdup_printf(
			"%s:%.40s is not a share; write a whole number from 0%% to 100%%",
			resource->name, item->value);
	return NULL;
}

static char *add_demand(const model_t *model, int id,
			const license_item_t *item, request_t *request)
{
	const resource_t *resource = &model->resources[id];
	demand_t *demand = request_find(request, id);
	int64_t amount =
		resource->default_amount == NONE ? 1 : resource->default_amount;
	int share;
	char *fault;

	if (resource->leader != id)
		return xstrdup_printf(
			"%s follows %s, and cannot be asked for; leave it out",
			resource->name,
			model->resources[resource->leader].name);
	if ((fault = read_share(resource, item, &share)))
		return fault;
	if (share != NONE)
		amount = 0;
	else if (item->value &&
		 (fault = read_amount(resource, item->value, &amount)))
		return fault;
	if (!share && resource->minimum_share && !resource->observe)
		return xstrdup_printf("%s:0%% is below the minimum of %d%%",
				      resource->name, resource->minimum_share);
	if (demand && (demand->share || share != NONE))
		return xstrdup_printf(
			"%s is asked for twice; give one count or one share",
			resource->name);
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
	*demand = (demand_t) { id, (int) amount, false, NONE, MAX(share, 0) };
	return NULL;
}

static char *describe_unknown(const license_item_t *item,
			      const names_t *choices)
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

static char *check_other(const model_t *model, const license_item_t *item,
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
	for (int id = 0; id < model->resource_count; id++) {
		if (model->resources[id].leader == id)
			names_add(&choices, model->resources[id].name);
	}
	fault = is_licence(item->name, &choices)
			? NULL
			: describe_unknown(item, &choices);
	arena_destroy(choices.arena);
	return fault;
}

char *request_parse(const model_t *model, const char *text,
		    is_licence_fn is_licence, request_t *request)
{
	char *copy = xstrdup(text), *rest = copy, *first = NULL;
	license_item_t item;

	request->count = 0;
	request->quote = NULL;
	while (license_string_next(&rest, &item)) {
		int id = request_resource(model, item.name);
		char *fault = id == NONE
				      ? check_other(model, &item, is_licence)
				      : add_demand(model, id, &item, request);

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
	return text_printable(first);
}

bool request_read(const model_t *model, const char *text, request_t *request)
{
	char *fault = request_parse(model, text, NULL, request);
	bool is_sound = !fault;

	xfree(fault);
	return is_sound;
}

char *request_rewrite(const model_t *model, const char *text,
		      const request_t *request)
{
	char *copy = xstrdup(text), *rest = copy, *result = NULL;
	license_item_t item;

	while (license_string_next(&rest, &item)) {
		if (request_resource(model, item.name) == NONE)
			xstrfmtcat(result, "%s%s%s%s", result ? "," : "",
				   item.name, item.value ? ":" : "",
				   item.value ? item.value : "");
	}
	FOR_EACH (const demand_t, demand, request->at, request->count) {
		if (!demand->implied)
			xstrfmtcat(result, "%s%s%.*s:%d", result ? "," : "",
				   model->resources[demand->resource].name,
				   !!demand->share, (char[]) { SHARE_MARK },
				   demand->share ? demand->share
						 : demand->amount);
	}
	xfree(copy);
	return result;
}

char *demand_check_minimum(const resource_t *resource, const demand_t *demand)
{
	if (demand->share && demand->share < resource->minimum_share)
		return xstrdup_printf("%s:%d%% is below the minimum of %d%%",
				      resource->name, demand->share,
				      resource->minimum_share);
	if (!demand->share && demand->amount < resource->minimum)
		return xstrdup_printf(
			"%s:%d is below the minimum of %s", resource->name,
			demand->amount,
			amount_text(resource->minimum, resource->unit).text);
	return NULL;
}

char *request_check_minimums(const model_t *model, const request_t *request)
{
	char *fault = NULL;

	for (int i = 0; !fault && i < request->count; i++) {
		const resource_t *resource =
			&model->resources[request->at[i].resource];

		if (!resource->observe)
			fault = demand_check_minimum(resource, &request->at[i]);
	}
	return fault;
}

static void add_implied(request_t *request, demand_t demand)
{
	if (request->count < MOST_DEMANDS)
		request->at[request->count++] = demand;
}

static void add_default(const resource_t *resource, int id, request_t *request)
{
	demand_t *demand = request_find(request, id);

	if (demand && !demand->share)
		demand->share = resource->minimum_share;
	else if (!demand && resource->rate_count)
		add_implied(request, (demand_t) { id, 0, true, NONE, 100 });
	else if (!demand && resource->default_amount > 0)
		add_implied(request,
			    (demand_t) { id, (int) resource->default_amount,
					 true, NONE });
}

void request_add_defaults(const model_t *model, request_t *request)
{
	demand_t *demand;

	for (int id = 0; id < model->resource_count; id++) {
		if (model->resources[id].leader == id)
			add_default(&model->resources[id], id, request);
	}
	if (model->throttle.plan_at &&
	    (demand = request_find(request, model->enforced)))
		demand->ceiling = model->throttle.plan_at;
	request_add_followers(model, request);
}

void request_add_followers(const model_t *model, request_t *request)
{
	for (int id = 0; id < model->resource_count; id++) {
		int leader = model->resources[id].leader;
		const demand_t *led =
			leader == id ? NULL : request_find(request, leader);

		if (led && !request_find(request, id))
			add_implied(request,
				    (demand_t) { id, led->amount, true, NONE,
						 led->share, led->prices,
						 led->terms,
						 .ceiling = led->ceiling });
	}
}

void request_plan_in_full(request_t *request)
{
	for (int i = 0; i < request->count; i++)
		request->at[i].ceiling = 0;
}

void request_add_waking(const model_t *model, request_t *request)
{
	FOR_EACH (demand_t, demand, request->at, request->count)
		demand->wakes =
			model->resources[demand_resource(model, demand)->leader]
				.has_sleepers;
}

void request_take_as_asked(request_t *request)
{
	for (int i = 0; i < request->count; i++)
		request->at[i].as_asked = true;
}

void request_drop_unbinding(const model_t *model, request_t *request)
{
	int kept = 0;

	FOR_EACH (const demand_t, demand, request->at, request->count)
		if ((demand->amount || demand_is_rated(demand)) &&
		    !model->resources[demand->resource].observe)
			request->at[kept++] = *demand;
	request->count = kept;
}
