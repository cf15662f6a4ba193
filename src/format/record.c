/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/format.h"
#include "format/internal.h"

#define TAG "strata/"
#define CHARGED TAG "1 charged "
#define WAITING TAG "1 waiting: "
#define DATA " {data/1"
#define TIGHT DATA " tight_"
#define TESTED "; tested="
#define FOREIGN " | "
#define MOST_LAYERS_SHOWN 12
#define MOST_TIME ((int64_t) 1 << 40)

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
		record_price_write(model, demand, nodes, text);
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
	/*
	 * The sentence may quote a user, and must not pass for more than that.
	 */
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

bool record_awaits_tight(const char *comment)
{
	const char *mark =
		record_is_in(comment) ? strstr(comment, TIGHT) : NULL;

	return mark && mark < comment + strcspn(comment, "|");
}

typedef struct {
	char resource[128];
	char layer[128];
	char need[21];
	char room[21];
} limit_words_t;

static void read_limit(const model_t *model, const limit_words_t *words,
		       wait_t *wait)
{
	shortfall_t *shortfall = &wait->shortfall;

	shortfall->resource =
		names_find(&model->resource_names, words->resource);
	shortfall->layer =
		shortfall->resource == NONE
			? NONE
			: model_layer(model, shortfall->resource, words->layer);
	wait->at_layer =
		shortfall->layer != NONE &&
		!number_parse(words->need, UNLIMITED, &shortfall->need) &&
		!number_parse(words->room, UNLIMITED, &shortfall->room);
}

static void read_number(char *pair, wait_t *wait)
{
	const char *key = strsep(&pair, "=");
	int64_t value;

	if (!pair || number_parse(pair, MOST_TIME, &value))
		return;
	if (!strcmp(key, "planned_for") && value <= UINT32_MAX)
		wait->planned_for = (uint32_t) value;
	else if (!strcmp(key, "tight_levels"))
		wait->tight.levels = (int) MIN(value, INT_MAX);
	else if (!strcmp(key, "tight_leaves"))
		wait->tight.leaves = (int) MIN(value, INT_MAX);
	else if (!strcmp(key, "until"))
		wait->tight.until = (time_t) value;
}

/* Keys that a later release adds are passed over. */
static void read_data(const model_t *model, char *data, wait_t *wait)
{
	limit_words_t words = { 0 };
	char *rest = NULL;

	data[strcspn(data, "}")] = '\0';
	for (char *pair = strtok_r(data, " ", &rest); pair;
	     pair = strtok_r(NULL, " ", &rest)) {
		sscanf(pair, "resource=%127s", words.resource);
		sscanf(pair, "layer=%127s", words.layer);
		sscanf(pair, "need=%20s", words.need);
		sscanf(pair, "room=%20s", words.room);
		read_number(pair, wait);
	}
	read_limit(model, &words, wait);
}

/* A comment that was stored with no data has its figures in this sentence. */
static void read_sentence(const model_t *model, wait_t *wait)
{
	limit_words_t words;

	if (sscanf(wait->text,
		   "needs %20s of %127s in layer %127[^,], which has room for %20s",
		   words.need, words.resource, words.layer, words.room) == 4)
		read_limit(model, &words, wait);
}

static void read_price(const char *text, wait_t *wait)
{
	const char *mark = strstr(text, PRICE_MARK);
	char digits[11];
	int64_t price;
	int length = 0;

	if (!mark ||
	    sscanf(mark, PRICE_MARK " amount=%10[0-9] %n", digits, &length) !=
		    1 ||
	    number_parse(digits, MOST_AMOUNT, &price))
		return;
	wait->price = (int) price;
	wait->terms = xstrndup(mark + length, strcspn(mark + length, "}"));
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
	if ((end = strstr(wait->text, DATA " "))) {
		read_price(end, wait);
		*end = '\0';
		read_data(model, end + strlen(DATA), wait);
	} else {
		read_sentence(model, wait);
	}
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

static void recall_demand(arena_t *arena, const model_t *model, char *text,
			  const ints_t *nodes, request_t *request)
{
	const char *price = strstr(text, PRICE_MARK);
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
	    (price || model->resources[id].rate_count))
		record_price_read(arena, model,
				  price ? price + strlen(PRICE_MARK) : NULL,
				  (int) amount, nodes, demand);
	layer += strlen(" layers=");
	layer[strcspn(layer, ":")] = '\0';
	if (model->resources[id].mode == MODE_1)
		demand->layer = model_layer(model, id, layer);
}

/* Strata's own text after CHARGED, for the caller to xfree; or NULL. */
static char *charges_in(const char *comment)
{
	if (!comment || strncmp(comment, CHARGED, strlen(CHARGED)) != 0)
		return NULL;
	comment += strlen(CHARGED);
	return xstrndup(comment, strcspn(comment, "|\n"));
}

time_t record_tested(const char *comment)
{
	char *text = charges_in(comment);
	char *digits = text ? strstr(text, TESTED) : NULL;
	int64_t end = 0;

	if (digits) {
		digits += strlen(TESTED);
		digits[strcspn(digits, " ;")] = '\0';
		if (number_parse(digits, MOST_TIME, &end))
			end = 0;
	}
	xfree(text);
	return (time_t) end;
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
