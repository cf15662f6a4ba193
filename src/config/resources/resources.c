/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads resources.yaml. */

#include "config/resources/resources.h"

#define MOST_RESOURCES 1000

enum {
	RES_NAME,
	RES_MODE,
	RES_LAYERS,
	RES_TOPOLOGY,
	RES_VARIABLES,
	RES_DEFAULT,
	RES_MINIMUM,
	RES_METER,
	RES_ENFORCE,
	RES_THROTTLE,
	RES_RATES,
	RES_FOLLOWS,
	RES_UNIT,
	RES_OBSERVE,
	RES_DISABLE,
	RES_PLUGIN,
	RES_COUNT
};

static const char *const resource_keys[RES_COUNT] = {
	"resource",  "mode",	 "layers",	 "topology",
	"variables", "default",	 "minimum",	 "meter",
	"enforce",   "throttle", "rates",	 "follows",
	"unit",	     "observe",	 "disable_hres", "plugin",
};

/* A resource as it is written. */
typedef struct {
	const item_t *values[RES_COUNT];
	int follows; /* or NONE */
} resource_draft_t;

static void read_variable(reader_t *reader, resource_t *resource,
			  const item_t *item)
{
	names_t *names = &resource->variable_names;
	int64_t value;
	const char *name =
		item_name(reader,
			  layers_read_entry(reader, resource, item,
					    "a variable", MOST_AMOUNT, &value),
			  "variable");
	int count = names->count;

	if (!name)
		return;
	if (!name[strspn(name, "0123456789")]) {
		diag_error(
			reader->diags, item->where,
			"variable %s would be read as a count; put a letter in its name",
			name);
	} else if (names_add(names, name) < count) {
		diag_error(reader->diags, item->where,
			   "variable %s is already defined; keep one", name);
	} else {
		*ARENA_PUSH(names->arena, resource->variables, count) = value;
	}
}

/* Reads a count or the name of a variable. */
static void read_amount(reader_t *reader, const resource_t *resource,
			const item_t *item, const char *key, int64_t *amount)
{
	const names_t *names = &resource->variable_names;
	const char *text = item_text(reader, item, key);
	int variable = text ? names_find(names, text) : NONE;

	if (variable != NONE)
		*amount = resource->variables[variable];
	else if (text && isalpha((unsigned char) *text))
		diag_error(reader->diags, item->where,
			   "%s is %.80s, which is not a variable of %s; %s",
			   key, text, resource->name,
			   diag_suggest(reader->diags, text, names->at,
					names->count));
	else if (text)
		amounts_read(reader, resource, item, key, 0, MOST_AMOUNT,
			     amount);
}

static void read_minimum(reader_t *reader, resource_t *resource,
			 const item_t **values)
{
	const item_t *item = values[RES_MINIMUM];

	if (!item || !item->text ||
	    !amount_parse_share(item->text, &resource->minimum_share))
		read_amount(reader, resource, item, "minimum",
			    &resource->minimum);
	else if (resource->minimum_share == NONE)
		diag_error(
			reader->diags, item->where,
			"minimum is \"%.40s\"; write a share as a whole number from 0%% to 100%%",
			item->text);
	else if (!values[RES_RATES])
		diag_error(
			reader->diags, item->where,
			"minimum is a share of the rate, and %s has no rates; add them, or write a count",
			resource->name);
}

static void read_amounts(reader_t *reader, resource_t *resource,
			 const item_t **values)
{
	const item_t *variables = values[RES_VARIABLES];
	int count = item_length(reader, variables, "variables");

	for (int i = 0; i < count; i++)
		read_variable(reader, resource, variables->at[i]);
	read_amount(reader, resource, values[RES_DEFAULT], "default",
		    &resource->default_amount);
	read_minimum(reader, resource, values);
	if (resource->default_amount >= 0 &&
	    resource->default_amount < resource->minimum)
		diag_error(
			reader->diags, values[RES_DEFAULT]->where,
			"the default of %s is below its minimum; raise it to %" PRId64,
			resource->name, resource->minimum);
	if ((resource->default_amount > 0 || values[RES_RATES] ||
	     values[RES_METER] || values[RES_FOLLOWS]) &&
	    ++reader->defaults > MOST_DEFAULTS)
		diag_error(
			reader->diags,
			values[RES_DEFAULT] ? values[RES_DEFAULT]->where
					    : resource->where,
			"more than %d resources have a default, rates or follows; use fewer",
			MOST_DEFAULTS);
}

static resource_mode_t read_mode(reader_t *reader, const item_t *item)
{
	static const char *const modes[] = { "MODE_1", "MODE_2", "MODE_3" };
	const char *text = item_joined(reader, item, "mode");
	int mode = text_among(text, modes, COUNT_OF(modes));

	if (text && mode == NONE)
		diag_error(
			reader->diags, item->where,
			"unknown mode \"%.40s\"; use MODE_1, MODE_2 or MODE_3",
			text);
	return mode == NONE ? MODE_UNKNOWN : MODE_1 + mode;
}

static resource_t *add_resource(reader_t *reader, const item_t *item,
				const item_t *name_item)
{
	model_t *model = reader->model;
	const char *name = item_name(reader, name_item, "resource");
	resource_t *resource;

	if (name && names_find(&model->resource_names, name) != NONE)
		diag_error(
			reader->diags, item->where,
			"resource %s is already defined; merge the two or rename one",
			name);
	else if (name)
		names_add(&model->resource_names, name);
	resource = ARENA_PUSH(model->arena, model->resources,
			      model->resource_count);
	*resource = (resource_t) {
		.name = arena_strdup(model->arena,
				     name ? name : "the resource"),
		.where = item->where,
		.variable_names.arena = model->arena,
		.layer_names.arena = model->arena,
		.default_amount = NONE,
		.leader = model->resource_count - 1,
	};
	return resource;
}

/* What another resource may need to know of it. False if it is no map. */
static bool read_head(reader_t *reader, const item_t *item,
		      resource_draft_t *draft)
{
	const item_t **values = draft->values;
	resource_t *resource;

	if (!item_fields(reader, item, "a resource", resource_keys, RES_COUNT,
			 values))
		return false;
	for (int key = RES_NAME; key <= RES_LAYERS; key++)
		item_require(reader, item, "a resource", resource_keys[key],
			     values[key]);
	resource = add_resource(reader, item, values[RES_NAME]);
	if (values[RES_PLUGIN])
		diag_error(
			reader->diags, values[RES_PLUGIN]->where,
			"%s has a plugin: section, a Slurm 26.11 feature that Strata lacks; remove it and give fixed counts",
			resource->name);
	resource->mode = read_mode(reader, values[RES_MODE]);
	resource->unit = amounts_read_unit(reader, values[RES_UNIT]);
	resource->observe = item_flag(reader, values[RES_OBSERVE], "observe");
	return true;
}

static int find_followed(reader_t *reader, const item_t *item)
{
	const model_t *model = reader->model;
	const char *name = item_text(reader, item, "follows");

	/* After a fault, the names are not in step with the resources. */
	for (int id = 0; name && id < model->resource_count; id++) {
		if (!strcmp(name, model->resources[id].name))
			return id;
	}
	if (name)
		diag_error(reader->diags, item->where,
			   "there is no resource %.80s to follow; %s", name,
			   diag_suggest(reader->diags, name,
					model->resource_names.at,
					model->resource_names.count));
	return NONE;
}

static void set_leader(reader_t *reader, const resource_draft_t *drafts, int id)
{
	resource_t *all = reader->model->resources, *own = &all[id];
	where_t where = drafts[id].values[RES_FOLLOWS]->where;
	int leader = id;

	for (int i = 0; i < reader->model->resource_count &&
			drafts[leader].follows != NONE;
	     i++)
		leader = drafts[leader].follows;
	if (drafts[leader].follows != NONE) {
		diag_error(
			reader->diags, where,
			"follows leads in a circle from %s; end the chain at a resource that follows none",
			own->name);
		return;
	}
	own->leader = leader;
	if (all[leader].mode == MODE_1 || all[leader].mode == MODE_2)
		diag_error(
			reader->diags, where,
			"%s is not MODE_3, so it has no price on each node; follow one that is",
			all[leader].name);
	if (!own->unit)
		own->unit = all[leader].unit;
	else if (all[leader].unit && strcmp(own->unit, all[leader].unit) != 0)
		diag_error(
			reader->diags, drafts[id].values[RES_UNIT]->where,
			"the unit %s does not match the %s of %s, which it follows; remove it",
			own->unit, all[leader].unit, all[leader].name);
}

static void check_keys(reader_t *reader, const resource_t *resource,
		       const item_t **values)
{
	static const int of_mode_3[] = { RES_TOPOLOGY, RES_RATES, RES_FOLLOWS,
					 RES_METER, RES_ENFORCE };

	for (int i = 0; i < COUNT_OF(of_mode_3); i++) {
		if (values[of_mode_3[i]] && resource->mode &&
		    resource->mode != MODE_3)
			diag_error(
				reader->diags, values[of_mode_3[i]]->where,
				"%s is valid for MODE_3 only; remove it from %s",
				resource_keys[of_mode_3[i]], resource->name);
	}
	for (int key = RES_VARIABLES; values[RES_FOLLOWS] && key <= RES_RATES;
	     key++) {
		if (values[key])
			diag_error(
				reader->diags, values[key]->where,
				"%s is charged what it follows, so it takes no %s; remove the key",
				resource->name, resource_keys[key]);
	}
}

static void read_body(reader_t *reader, resource_t *resource,
		      const item_t **values)
{
	const char *topology =
		item_text(reader, values[RES_TOPOLOGY], "topology");

	check_keys(reader, resource, values);
	read_amounts(reader, resource, values);
	layers_read(reader, resource, values[RES_LAYERS],
		    item_flag(reader, values[RES_DISABLE], "disable_hres"));
	rates_read(reader, resource, values[RES_RATES]);
	hardware_keys_read(reader, resource, values[RES_METER],
			   values[RES_ENFORCE]);
	throttle_key_read(reader, resource, values[RES_THROTTLE]);
	if (topology && resource->mode == MODE_3)
		layers_match_topology(reader, resource, topology,
				      values[RES_TOPOLOGY]->where);
}

/* A resource may follow one that stands after it, and takes its unit. */
static void read_list(reader_t *reader, const item_t *root, int count)
{
	model_t *model = reader->model;
	resource_draft_t *drafts =
		ARENA_NEW(reader->scratch, resource_draft_t, count);

	for (int i = 0, kept = 0; i < count; i++)
		kept += read_head(reader, root->at[i], &drafts[kept]);
	for (int id = 0; id < model->resource_count; id++)
		drafts[id].follows =
			find_followed(reader, drafts[id].values[RES_FOLLOWS]);
	for (int id = 0; id < model->resource_count; id++) {
		if (drafts[id].follows != NONE)
			set_leader(reader, drafts, id);
	}
	for (int id = 0; id < model->resource_count; id++)
		read_body(reader, &model->resources[id], drafts[id].values);
	rates_finish(reader);
}

void read_resources(reader_t *reader, const char *path)
{
	const item_t *root = document_read(reader, path);
	int count = item_length(reader, root, "the file");

	if (count > MOST_RESOURCES) {
		diag_error(reader->diags, root->where,
			   "there are more than %d resources; use fewer",
			   MOST_RESOURCES);
		return;
	}
	read_list(reader, root, count);
	/* A failed export leaves an empty file, which must lift no cap. */
	if (root && root->kind == ITEM_NULL)
		diag_error(
			reader->diags, root->where,
			"the file is empty; to cap nothing, write [] or remove the file");
	else if (root && root->kind == ITEM_LIST && !count)
		diag_warning(
			reader->diags, root->where,
			"the file defines no resource, so nothing is capped; add one or remove the file");
}
