/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/format.h"
#include "format/internal.h"

#define METER_MARK "; {meter/1 "
#define UNHELD_MARK "; {unheld/1 "
#define SHED_OPENING "Strata shed it: "
#define SHED_MARK " {shed/1 "

void record_add_meter(const model_t *model, char **record,
		      const meter_note_t *note, const ints_t *nodes)
{
	xstrfmtcat(*record, METER_MARK "peak=%d claim=%" PRId64, note->peak,
		   note->claim);
	if (note->draw != NONE)
		xstrfmtcat(*record, " draw=%" PRId64, note->draw);
	if (note->overdraws)
		xstrcat(*record, " overdraws=1");
	if (note->claims) {
		xstrfmtcat(*record, " node_claim=%d",
			   number_highest(note->claims, nodes->count));
		record_write_lower(model, "claim_on", note->claims, nodes,
				   record);
	}
	if (note->peaks)
		record_write_lower(model, "peak_on", note->peaks, nodes,
				   record);
	xstrcat(*record, "}");
}

bool record_read_meter(arena_t *arena, const model_t *model,
		       const char *comment, const ints_t *nodes,
		       meter_note_t *note)
{
	const char *data = record_own_data(comment, METER_MARK);
	int highest;

	if (!data)
		return false;
	*note = (meter_note_t) {
		(int) pairs_number(data, "peak", MOST_AMOUNT, 0),
		pairs_number(data, "draw", UNLIMITED, NONE),
		pairs_number(data, "claim", UNLIMITED, NONE),
		pairs_number(data, "overdraws", 1, 0),
	};
	note->peaks = record_read_lower(arena, model, data, "peak_on",
					note->peak, nodes);
	highest = (int) pairs_number(data, "node_claim", MOST_AMOUNT, NONE);
	if (highest != NONE)
		note->claims = record_read_lower(arena, model, data, "claim_on",
						 highest, nodes);
	return true;
}

void record_add_unheld(const model_t *model, char **record, const int *unheld,
		       const ints_t *nodes)
{
	int highest = unheld ? number_highest(unheld, nodes->count) : 0;

	if (!highest)
		return;
	xstrfmtcat(*record, UNHELD_MARK "most=%d", highest);
	record_write_lower(model, "on", unheld, nodes, record);
	xstrcat(*record, "}");
}

const int *record_read_unheld(arena_t *arena, const model_t *model,
			      const char *comment, const ints_t *nodes)
{
	const char *data = record_own_data(comment, UNHELD_MARK);
	int highest = (int) pairs_number(data, "most", MOST_AMOUNT, 0);

	return highest ? record_read_lower(arena, model, data, "on", highest,
					   nodes)
		       : NULL;
}

/* It stands with the text that Strata keeps, so that it outlasts a requeue. */
char *record_with_shed(const char *comment, const shed_note_t *note)
{
	char *kept = record_splice(comment, NULL), *own = NULL, *text, *result;
	const char *rest = kept ? kept : "";

	if (!strncmp(rest, SHED_OPENING, strlen(SHED_OPENING)))
		rest = strchr(rest, '}') ? strchr(rest, '}') + 1 : "";
	rest += strspn(rest, " |");
	text = xstrdup_printf(SHED_OPENING "%s" SHED_MARK "at=%" PRId64,
			      note->why, (int64_t) note->at);
	if (note->price != NONE)
		xstrfmtcat(text, " price=%d", note->price);
	xstrfmtcat(text, "}%s%s", *rest ? " | " : "", rest);
	if (record_is_in(comment))
		own = xstrndup(comment, (strstr(comment, " | ")
						 ? strstr(comment, " | ")
						 : strchr(comment, '\0')) -
						comment);
	result = record_splice(text, own);
	xfree(own);
	xfree(text);
	xfree(kept);
	return result;
}

shed_note_t record_read_shed(const char *comment)
{
	const char *data = xstrstr(comment, SHED_MARK);
	const char *why = data ? strstr(comment, SHED_OPENING) : NULL;
	shed_note_t note = { 0, NONE };

	if (!data)
		return note;
	note.at = pairs_number(data, "at", UNLIMITED, 0);
	note.price = (int) pairs_number(data, "price", MOST_AMOUNT, NONE);
	if (why && (why += strlen(SHED_OPENING)) < data)
		snprintf(note.why, sizeof(note.why), "%.*s", (int) (data - why),
			 why);
	return note;
}

static void raise_request(const model_t *model, const char *comment,
			  request_t *request)
{
	int id = model->meter.resource;
	int price = id == NONE ? NONE : record_read_shed(comment).price;

	if (price <= 0)
		return;
	if (!request_find(request, id) && request->count < MOST_DEMANDS)
		request->at[request->count++] =
			(demand_t) { id, 0, true, NONE };
	request_add_followers(model, request);
	FOR_EACH (demand_t, demand, request->at, request->count) {
		if (!model_is_metered(model, demand->resource))
			continue;
		demand->amount = MAX(demand->amount, price);
		/* It drew that with its devices lowered already. */
		if (demand->share < 100)
			demand->ceiling = 0;
	}
}

void request_complete(const model_t *model, const char *comment,
		      request_t *request)
{
	request_add_defaults(model, request);
	raise_request(model, comment, request);
}
