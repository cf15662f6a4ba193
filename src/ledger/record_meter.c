/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ledger/record_meter.h"

#include "ledger/record.h"
#include "util/number.h"

#define METER_MARK "; {meter/1 "
#define SHED_OPENING "Strata shed it: "
#define SHED_MARK " {shed/1 "

/* The number after a key such as " peak=", before the closing brace; or NONE.
 */
static int64_t number_after(const char *data, const char *key, int64_t most)
{
	const char *at = strstr(data, key);
	char digits[20];
	int64_t number;

	return at && at < strchrnul(data, '}') &&
			       sscanf(at + strlen(key), "%19[0-9]", digits) ==
				       1 &&
			       !number_parse(digits, most, &number)
		       ? number
		       : NONE;
}

void record_add_meter(char **record, const meter_note_t *note)
{
	char draw[32] = "";

	if (note->draw != NONE)
		snprintf(draw, sizeof(draw), " draw=%" PRId64, note->draw);
	xstrfmtcat(*record, METER_MARK "peak=%d claim=%" PRId64 "%s}",
		   note->peak, note->claim, draw);
}

bool record_read_meter(const char *comment, meter_note_t *note)
{
	const char *data =
		record_is_in(comment) ? strstr(comment, METER_MARK) : NULL;

	if (!data || data > strchrnul(comment, '|'))
		return false;
	*note = (meter_note_t) {
		(int) MAX(number_after(data, " peak=", MOST_AMOUNT), 0),
		number_after(data, " draw=", UNLIMITED),
		number_after(data, " claim=", UNLIMITED)
	};
	return true;
}

/* The note stands with the text that Strata keeps, so that it outlasts a
 * requeue. */
char *record_with_shed(const char *comment, const char *why, shed_note_t note)
{
	char *kept = record_splice(comment, NULL), *own = NULL, *text, *result;
	const char *rest = kept ? kept : "";

	note.price = MAX(note.price, record_read_shed(comment).price);
	if (!strncmp(rest, SHED_OPENING, strlen(SHED_OPENING)))
		rest = strchr(rest, '}') ? strchr(rest, '}') + 1 : "";
	rest += strspn(rest, " |");
	text = xstrdup_printf(SHED_OPENING "%s" SHED_MARK "at=%" PRId64, why,
			      (int64_t) note.at);
	if (note.price != NONE)
		xstrfmtcat(text, " price=%d", note.price);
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

	if (!data)
		return (shed_note_t) { 0, NONE };
	return (shed_note_t) { MAX(number_after(data, " at=", UNLIMITED), 0),
			       (int) number_after(data,
						  " price=", MOST_AMOUNT) };
}

void record_raise_request(const model_t *model, const char *comment,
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
	for (int i = 0; i < request->count; i++) {
		if (model_is_metered(model, request->at[i].resource))
			request->at[i].amount =
				MAX(request->at[i].amount, price);
	}
}
