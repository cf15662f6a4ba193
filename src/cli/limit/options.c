/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/limit/limit.h"
#include "workload/workload.h"

int limit_read_layer(const model_t *model, const char *name, limit_t *limit)
{
	const char **known;
	diags_t *diags;

	snprintf(limit->name, sizeof(limit->name), "%s", name);
	if (strlen(name) < sizeof(limit->name) &&
	    (limit->layer = license_string_layer(model, name)) != NONE)
		return STATUS_OK;
	if (!model->layer_count)
		return fail(
			STATUS_FAULT,
			"there is no layer to limit; add one to resources.yaml");
	diags = diags_create();
	known = ARENA_NEW(diags->arena, const char *, model->layer_count);
	for (int i = 0; i < model->layer_count; i++)
		known[i] = arena_printf(diags->arena, "%s%c%s",
					layer_resource(model, i)->name,
					LAYER_SEPARATOR, model->layers[i].name);
	fail(STATUS_FAULT, "there is no layer \"%.80s\"; %s", name,
	     diag_suggest(diags, name, known, model->layer_count));
	diags_destroy(diags);
	return STATUS_FAULT;
}

static int read_amount(const model_t *model, const char *amount, limit_t *limit)
{
	amount_fault_t fault;

	if (!amount_parse_share(amount, &limit->share)) {
		limit->share = 0;
		fault = amount_parse(amount,
				     layer_resource(model, limit->layer)->unit,
				     UINT32_MAX, &limit->count);
		return fault ? fail(STATUS_USAGE,
				    "the amount is \"%.40s\", which %s", amount,
				    amount_describe(fault))
			     : STATUS_OK;
	}
	if (limit->share == NONE)
		return fail(
			STATUS_USAGE,
			"the amount is \"%.40s\"; write a whole number from 0%% to 100%%",
			amount);
	if (model->layers[limit->layer].count == UNLIMITED)
		return fail(
			STATUS_FAULT,
			"%s has no count to take a percentage of; give an amount",
			limit->name);
	limit->count = limit_count_of_share(model, limit);
	return STATUS_OK;
}

int limit_read_count(const model_t *model, const char *amount, limit_t *limit)
{
	const layer_t *layer = &model->layers[limit->layer];
	const resource_t *resource = &model->resources[layer->resource];
	int status = read_amount(model, amount, limit);

	if (status)
		return status;
	if (limit->count > layer->count)
		return fail(
			STATUS_FAULT,
			"a limit can only lower a count, and that of %s is %s; to raise it, edit the file",
			limit->name,
			amount_text(layer->count, resource->unit).text);
	if (limit->count < layer->base + layer->idle)
		return fail(
			STATUS_FAULT,
			"%s takes %s with no job at all, in base and idle; give at least that",
			limit->name,
			amount_text(layer->base + layer->idle, resource->unit)
				.text);
	return STATUS_OK;
}

int limit_read_shed(const model_t *model, bool shed, bool is_rehearsal,
		    limit_t *limit)
{
	const resource_t *resource = layer_resource(model, limit->layer);

	limit->shed = shed ? SHED_DUE : SHED_NO;
	if (shed && resource->observe && !is_rehearsal)
		return fail(
			STATUS_FAULT,
			"%s is only observed, so no job is shed for it; leave out --shed, or rehearse with --dry-run",
			resource->name);
	return STATUS_OK;
}

int limit_read_duration(const char *text, time_t *seconds)
{
	int64_t value = 0;

	if (text && (!value_period(text, &value) || !value))
		return fail(
			STATUS_USAGE,
			"--for is \"%.40s\"; give a duration, such as 90, which is minutes, 2h or 1-12:00:00",
			text);
	*seconds = value;
	return STATUS_OK;
}

bool limit_is_time_of_day(const char *text)
{
	static const char *const words[] = { "midnight", "elevenses", "noon",
					     "fika", "teatime" };

	return text && (text_among(text, words, COUNT_OF(words)) != NONE ||
			(isdigit((unsigned char) *text) && strchr(text, ':') &&
			 !strpbrk(text, "-/.+")));
}

int limit_read_repeat(const limit_terms_t *terms, time_t length, time_t now,
		      limit_t *limit)
{
	int repeat = text_among(terms->repeat, limit_repeat_names, REPEATS);
	limit_t window;

	if (!terms->repeat)
		return STATUS_OK;
	if (repeat <= REPEAT_NO)
		return fail(
			STATUS_USAGE,
			"--repeat is \"%.40s\"; give daily, weekday, weekend or weekly",
			terms->repeat);
	if (length <= 0 || length > (repeat == REPEAT_WEEKLY ? WEEK : DAY))
		return fail(
			STATUS_USAGE,
			"a limit that repeats needs a window of at most a %s; give it with --for",
			repeat == REPEAT_WEEKLY ? "week" : "day");
	limit->repeat = repeat;
	limit->length = length;
	limit->first = limit->start;
	limit->end = LIMIT_ENDLESS;
	/* At 17:00, a daily window from 16:00 has begun already. */
	if (limit_is_time_of_day(terms->from) && repeat != REPEAT_WEEKLY)
		limit->first =
			clock_moment(clock_local(limit->start) - DAY, false);
	limit_next_window(limit, now, &window);
	limit->start = window.start;
	return STATUS_OK;
}
