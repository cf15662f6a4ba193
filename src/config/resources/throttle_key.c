/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/resources/resources.h"

enum {
	THROTTLE_PLAN_AT,
	THROTTLE_EXEMPT,
	THROTTLE_KEYS
};

static const char *const keys[THROTTLE_KEYS] = { "plan_at", "exempt_qos" };

static int read_plan_at(reader_t *reader, const resource_t *resource,
			const item_t *item)
{
	const char *text = item_text(reader, item, "plan_at");
	int percent = 100;

	if (!item || !text)
		return percent;
	if (!amount_parse_share(text, &percent) || percent == NONE)
		diag_error(
			reader->diags, item->where,
			"plan_at is \"%.40s\"; write a whole number up to 100%%, with the sign",
			text);
	else if (percent < resource->minimum_share)
		diag_error(
			reader->diags, item->where,
			"plan_at is %d%%, and no job goes below the minimum of %d%%; raise the one or lower the other",
			percent, resource->minimum_share);
	return percent;
}

static void read_exempt(reader_t *reader, const item_t *item, names_t *names)
{
	char *rest = arena_strdup(reader->scratch,
				  item_joined(reader, item, "exempt_qos"));

	for (char *name; (name = strsep(&rest, ", "));) {
		xstrtolower(name);
		if (*name)
			names_add(names, name);
	}
}

void throttle_key_read(reader_t *reader, const resource_t *resource,
		       const item_t *item)
{
	const item_t *values[THROTTLE_KEYS] = { 0 };
	model_t *model = reader->model;
	throttle_rules_t rules = { .exempt_qos.arena = model->arena };

	if (!item ||
	    (item->kind == ITEM_MAP ? !item_fields(reader, item, "throttle",
						   keys, THROTTLE_KEYS, values)
				    : !item_flag(reader, item, "throttle")))
		return;
	rules.where = item->where;
	rules.plan_at =
		read_plan_at(reader, resource, values[THROTTLE_PLAN_AT]);
	read_exempt(reader, values[THROTTLE_EXEMPT], &rules.exempt_qos);
	if (model->enforced == resource->leader)
		model->throttle = rules;
	else
		diag_error(
			reader->diags, item->where,
			"throttle slows jobs through their devices' limits; give %s \"enforce: true\" too",
			resource->name);
}
