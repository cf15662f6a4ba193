/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ledger/record.h"

#include "util/number.h"

#define TAG "strata/"
#define CHARGED TAG "1 charged "
#define WAITING TAG "1 waiting: "
#define TESTED "; tested="
#define FOREIGN " | "
#define MOST_LAYERS_SHOWN 12
#define MOST_TIME ((int64_t) 1 << 40)

static int64_t total_of(const model_t *model, const debit_t *debits, int count)
{
	int64_t total = 0;

	for (int i = 0; i < count; i++) {
		const layer_t *layer = &model->layers[debits[i].layer];

		if (model->resources[layer->resource].mode != MODE_3)
			return debits[i].amount;
		if (layer->parent == NONE)
			total += debits[i].amount;
	}
	return total;
}

static void write_demand(const model_t *model, const demand_t *demand,
			 const debit_t *debits, int count, char **text)
{
	xstrfmtcat(*text,
		   "%s%s:%d total=%" PRId64 " layers=", *text ? "; " : CHARGED,
		   model->resources[demand->resource].name, demand->amount,
		   total_of(model, debits, count));
	for (int i = 0; i < count && i < MOST_LAYERS_SHOWN; i++) {
		const debit_t *debit = &debits[count - 1 - i];

		xstrfmtcat(*text, "%s%s:%" PRId64, i ? "," : "",
			   model->layers[debit->layer].name, debit->amount);
	}
	if (count > MOST_LAYERS_SHOWN)
		xstrfmtcat(*text, " more=%d", count - MOST_LAYERS_SHOWN);
}

char *record_charged(const model_t *model, const request_t *request,
		     const charge_t *charge)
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
			write_demand(model, &request->at[i], &charge->at[first],
				     next - first, &text);
	}
	return text;
}

void record_add_tested(char **record, time_t end)
{
	if (*record && end)
		xstrfmtcat(*record, TESTED "%" PRId64, (int64_t) end);
}

char *record_waiting(const char *reason)
{
	char *text = xstrdup_printf(WAITING "%s", reason);

	for (char *bar = text; (bar = strchr(bar, '|'));)
		*bar = '!';
	return text;
}

bool record_is_in(const char *comment)
{
	return comment && !strncmp(comment, TAG, strlen(TAG));
}

char *record_reason(const char *comment)
{
	const char *end;

	if (!comment || strncmp(comment, WAITING, strlen(WAITING)) != 0)
		return NULL;
	comment += strlen(WAITING);
	end = strstr(comment, FOREIGN);
	return xstrndup(comment,
			end ? (size_t) (end - comment) : strlen(comment));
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

static void recall_demand(const model_t *model, char *text, request_t *request)
{
	char *layer = strstr(text, " layers="), *rest = NULL;
	const char *name = strtok_r(text, " :", &rest);
	const char *value = strtok_r(NULL, " ", &rest);
	int id = value ? names_find(&model->resource_names, name) : NONE;
	demand_t *demand = request_find(request, id);
	int64_t amount;

	if (id == NONE || !layer || number_parse(value, MOST_AMOUNT, &amount))
		return;
	if (!demand && request->count == MOST_DEMANDS)
		return;
	if (!demand) {
		demand = &request->at[request->count++];
		*demand = (demand_t) { id, (int) amount, true, NONE };
	}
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

void record_recall(const model_t *model, const char *comment,
		   request_t *request)
{
	char *text = charges_in(comment), *rest = NULL;

	if (!text)
		return;
	for (char *part = strtok_r(text, ";", &rest); part;
	     part = strtok_r(NULL, ";", &rest))
		recall_demand(model, part, request);
	xfree(text);
}
