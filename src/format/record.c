/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/format.h"
#include "format/internal.h"

#define TAG "strata/"
#define CHARGED TAG "1 charged "
#define WAITING TAG "1 waiting: "
#define DATA " {data/1"
#define TIGHT DATA " tight_"
#define PRICE_MARK " {price/1"
#define TESTED "; tested="
#define FOREIGN " | "
#define MOST_LAYERS_SHOWN 12
#define MOST_TIME ((int64_t) 1 << 40)

static const char *text_after(const char *text, const char *mark)
{
	const char *found = xstrstr(text, mark);

	return found ? found + strlen(mark) : NULL;
}

static void write_price(const model_t *model, const demand_t *demand,
			const ints_t *nodes, char **text)
{
	xstrcat(*text, PRICE_MARK);
	if (demand->terms &&
	    strlen(*text) + strlen(demand->terms) <= LONGEST_RECORD)
		xstrfmtcat(*text, " %s", demand->terms);
	record_write_lower(model, "on", demand->prices, nodes, text);
	xstrcat(*text, "}");
}

static void write_demand(const model_t *model, const demand_t *demand,
			 const ints_t *nodes, const charge_t *own, char **text)
{
	int count = own->count;

	xstrfmtcat(*text,
		   "%s%s:%d total=%" PRId64 " layers=", *text ? "; " : CHARGED,
		   model->resources[demand->resource].name,
		   price_dearest(demand, nodes->count),
		   charge_total(model, own, demand->resource));
	for (int i = 0; i < count && i < MOST_LAYERS_SHOWN; i++) {
		const debit_t *debit = &own->at[count - 1 - i];

		xstrfmtcat(*text, "%s%s:%" PRId64, i ? "," : "",
			   model->layers[debit->layer].name, debit->amount);
	}
	if (count > MOST_LAYERS_SHOWN)
		xstrfmtcat(*text, " more=%d", count - MOST_LAYERS_SHOWN);
	if (demand->prices &&
	    model->resources[demand->resource].leader == demand->resource)
		write_price(model, demand, nodes, text);
}

char *record_charged(const model_t *model, const request_t *request,
		     const ints_t *nodes, const charge_t *charge)
{
	char *text = NULL;
	int next = 0;

	for (int i = 0; i < request->count; i++) {
		int first = next;

		while (next < charge->count &&
		       model->layers[charge->at[next].layer].resource ==
			       request->at[i].resource)
			next++;
		if (next > first)
			write_demand(model, &request->at[i], nodes,
				     &(charge_t) { &charge->at[first],
						   next - first },
				     &text);
	}
	return text;
}

char *record_charged_nothing(void)
{
	return xstrdup(CHARGED "nothing");
}

void record_add_tested(char **record, time_t end)
{
	if (*record && end)
		xstrfmtcat(*record, TESTED "%" PRId64, (int64_t) end);
}

char *record_waiting(const model_t *model, const wait_t *wait)
{
	const shortfall_t *shortfall = &wait->shortfall;
	const awaited_t *tight = &wait->tight;
	char *text = xstrdup_printf(WAITING "%s", wait->text);
	char plan[32] = "";

	if (wait->planned_for)
		snprintf(plan, sizeof(plan), " planned_for=%u",
			 wait->planned_for);
	/* The sentence may quote a user, and must not pass for data. */
	for (char *mark = text; (mark = strpbrk(mark, "|{"));)
		*mark = '!';
	if (wait->at_layer)
		xstrfmtcat(text,
			   DATA " resource=%s layer=%s need=%" PRId64
				" room=%" PRId64 "%s}",
			   model->resources[shortfall->resource].name,
			   model->layers[shortfall->layer].name,
			   shortfall->need, MAX(shortfall->room, 0), plan);
	else if (wait->planned_for)
		xstrfmtcat(text, DATA "%s}", plan);
	else if (tight->levels || tight->leaves)
		xstrfmtcat(text, TIGHT "%s=%d until=%" PRId64 "}",
			   tight->levels ? "levels" : "leaves",
			   tight->levels ? tight->levels : tight->leaves,
			   (int64_t) tight->until);
	if (wait->at_layer && wait->terms)
		xstrfmtcat(text, PRICE_MARK " amount=%d %s}", wait->price,
			   wait->terms);
	return text;
}

bool record_is_in(const char *comment)
{
	return comment && !strncmp(comment, TAG, strlen(TAG));
}

bool record_has_charges(const char *comment)
{
	return comment && !strncmp(comment, CHARGED, strlen(CHARGED));
}

/* A mark in the text that Strata only keeps is not Strata's. */
const char *record_own_data(const char *comment, const char *mark)
{
	const char *data = record_is_in(comment) ? strstr(comment, mark) : NULL;

	return data && data < strchrnul(comment, '|') ? data : NULL;
}

bool record_awaits_tight(const char *comment)
{
	const char *mark =
		record_is_in(comment) ? strstr(comment, TIGHT) : NULL;

	return mark && mark < comment + strcspn(comment, "|");
}

static void read_data(const model_t *model, const char *data, wait_t *wait)
{
	shortfall_t *shortfall = &wait->shortfall;
	char resource[128], layer[128];

	pairs_text(data, "resource", resource, sizeof(resource));
	pairs_text(data, "layer", layer, sizeof(layer));
	*shortfall =
		(shortfall_t) { names_find(&model->resource_names, resource),
				NONE,
				pairs_number(data, "need", UNLIMITED, NONE),
				pairs_number(data, "room", UNLIMITED, NONE) };
	if (shortfall->resource != NONE)
		shortfall->layer =
			model_layer(model, shortfall->resource, layer);
	wait->at_layer = shortfall->layer != NONE && shortfall->need != NONE &&
			 shortfall->room != NONE;
	wait->planned_for = pairs_number(data, "planned_for", UINT32_MAX, 0);
	wait->tight =
		(awaited_t) { pairs_number(data, "tight_levels", INT_MAX, 0),
			      pairs_number(data, "tight_leaves", INT_MAX, 0),
			      pairs_number(data, "until", MOST_TIME, 0) };
}

static void read_price(const char *data, wait_t *wait)
{
	int64_t price = pairs_number(data, "amount", MOST_AMOUNT, NONE);
	stored_pair_t amount;

	if (price == NONE || !pairs_next(&data, &amount))
		return;
	data += strspn(data, " ");
	wait->price = (int) price;
	wait->terms = xstrndup(data, strcspn(data, "}"));
}

bool record_read_wait(const model_t *model, const char *comment, wait_t *wait)
{
	char *end;

	*wait = (wait_t) { 0 };
	if (!comment || strncmp(comment, WAITING, strlen(WAITING)) != 0)
		return false;
	wait->text = xstrdup(comment + strlen(WAITING));
	if ((end = strstr(wait->text, FOREIGN)))
		*end = '\0';
	if (!(end = strstr(wait->text, DATA " ")))
		return true;
	read_data(model, end, wait);
	read_price(text_after(end, PRICE_MARK), wait);
	*end = '\0';
	return true;
}

char *record_splice(const char *comment, const char *record)
{
	const char *foreign = comment;

	if (record_is_in(comment)) {
		foreign = strstr(comment, FOREIGN);
		if (foreign)
			foreign += strlen(FOREIGN);
	}
	if (record && foreign && *foreign)
		return xstrdup_printf("%s" FOREIGN "%s", record, foreign);
	return xstrdup(record ? record : foreign);
}

/* The terms, or NULL. They stand before the nodes that pay less. */
static const char *terms_in(arena_t *arena, const char *price)
{
	size_t length = price ? strcspn(price, "}") : 0;
	const char *lower =
		length ? memmem(price, length, " on=", strlen(" on=")) : NULL;

	if (lower)
		length = lower - price;
	return length ? arena_strndup(arena, price + 1, length - 1) : NULL;
}

static void recall_demand(arena_t *arena, const model_t *model, char *text,
			  const ints_t *nodes, request_t *request)
{
	const char *price = text_after(text, PRICE_MARK);
	char *layer = strstr(text, " layers="), *rest = NULL;
	const char *name = strtok_r(text, " :", &rest);
	const char *value = strtok_r(NULL, " ", &rest);
	int id = value ? names_find(&model->resource_names, name) : NONE;
	demand_t *demand = request_find(request, id);
	int64_t amount;

	if (id == NONE || !layer || number_parse(value, MOST_AMOUNT, &amount))
		return;
	if (model->resources[id].leader != id ||
	    (!demand && request->count == MOST_DEMANDS))
		return;
	if (!demand) {
		demand = &request->at[request->count++];
		*demand = (demand_t) { id, (int) amount, true, NONE };
	}
	if (model->resources[id].mode == MODE_3 &&
	    (price || model->resources[id].rate_count)) {
		demand->prices = record_read_lower(arena, model, price, "on",
						   (int) amount, nodes);
		/* The node that they were for may have left the job. */
		demand->terms = price_dearest(demand, nodes->count) == amount
					? terms_in(arena, price)
					: NULL;
	}
	layer += strlen(" layers=");
	layer[strcspn(layer, ":")] = '\0';
	if (model->resources[id].mode == MODE_1)
		demand->layer = model_layer(model, id, layer);
}

/* Strata's own text after CHARGED, for the caller to xfree; or NULL. */
static char *charges_in(const char *comment)
{
	if (!record_has_charges(comment))
		return NULL;
	comment += strlen(CHARGED);
	return xstrndup(comment, strcspn(comment, "|\n"));
}

time_t record_tested(const char *comment)
{
	char *text = charges_in(comment), *part = xstrstr(text, TESTED);
	time_t end;

	if (part)
		part[1 + strcspn(part + 1, ";")] = '\0';
	end = pairs_number(part, "tested", MOST_TIME, 0);
	xfree(text);
	return end;
}

void record_recall(arena_t *arena, const model_t *model, const char *comment,
		   const ints_t *nodes, request_t *request)
{
	char *text = charges_in(comment), *rest = NULL;

	if (!text)
		return;
	for (char *part = strtok_r(text, ";", &rest); part;
	     part = strtok_r(NULL, ";", &rest))
		recall_demand(arena, model, part, nodes, request);
	xfree(text);
}
