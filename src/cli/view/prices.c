/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/view/view.h"

typedef struct {
	const char *key; /* per_node, default, per_cpu or gres/NAME */
	int64_t count;
	int64_t rate; /* exact */
} term_t;

typedef struct {
	int64_t share; /* 0 for a count */
	bool is_minimum;
	int64_t out_of_reach; /* added for what the node cannot take off */

	/* The share at which throttle takes off planned_away. */
	int64_t plan_at;
	int64_t planned_away;
	int64_t waking;
	term_t *at;
	int count;
} terms_t;

static terms_t read_terms(arena_t *arena, const char *text)
{
	terms_t terms = { pairs_number(text, "share", 100, 0),
			  pairs_number(text, "minimum", INT64_MAX, NONE) !=
				  NONE,
			  pairs_number(text, "out_of_reach", INT64_MAX, 0),
			  pairs_number(text, "plan_at", 100, 0),
			  pairs_number(text, "planned_away", INT64_MAX, 0),
			  pairs_number(text, "waking", INT64_MAX, 0) };

	text = plain(arena, text);
	for (stored_pair_t pair; pairs_next(&text, &pair);) {
		term_t term = { arena_strndup(arena, pair.key,
					      pair.key_length) };
		char *rate =
			arena_strndup(arena, pair.value, pair.value_length);

		if (!number_parse(strsep(&rate, "x"), INT64_MAX, &term.count) &&
		    rate &&
		    !amount_parse_exact(rate, NULL, MOST_AMOUNT, &term.rate))
			*ARENA_PUSH(arena, terms.at, terms.count) = term;
	}
	return terms;
}

static void print_term(const term_t *term, const char *unit)
{
	const char *slash = strchr(term->key, '/');
	bool is_counted = slash || !strcmp(term->key, "per_cpu");

	if (is_counted)
		printf("%" PRId64 " %s at ", term->count,
		       slash		  ? slash + 1
		       : term->count == 1 ? "CPU"
					  : "CPUs");
	printf("%s%s%s", amount_text_exact(term->rate).text, unit ? " " : "",
	       unit ? unit : "");
	if (!is_counted)
		printf(!strcmp(term->key, "default") ? " by default"
						     : " for the node");
}

static void print_price(const view_t *view, const price_note_t *note)
{
	const resource_t *resource = &view->model->resources[note->resource];
	terms_t terms = read_terms(view->arena, note->terms);

	printf("Its price of %s is %s on its dearest node: ", resource->name,
	       amount_text(note->amount, resource->unit).text);
	if (terms.is_minimum)
		printf("the minimum, in place of ");
	if (terms.share && terms.share < 100)
		printf("%" PRId64 "%% of ", terms.share);
	for (int i = 0; i < terms.count; i++) {
		if (i)
			printf(" + ");
		print_term(&terms.at[i], resource->unit);
	}
	if (!terms.count)
		printf(terms.share ? "no rate applies"
				   : "the count that it asks for");
	if (terms.out_of_reach)
		printf(", plus %s that the node cannot take off",
		       amount_text(terms.out_of_reach, resource->unit).text);
	if (terms.planned_away)
		printf(", less %s since it is planned at %" PRId64 "%%",
		       amount_text(terms.planned_away, resource->unit).text,
		       terms.plan_at);
	if (terms.waking)
		printf(", plus %s to wake the node",
		       amount_text(terms.waking, resource->unit).text);
	puts(".");
}

void print_prices(const view_t *view, const price_note_t *notes, int count)
{
	for (int i = 0; i < count; i++)
		print_price(view, &notes[i]);
}

void put_prices(json_object *report, const view_t *view,
		const price_note_t *notes, int count)
{
	json_object *list = put_list(report, "prices");

	for (const price_note_t *note = notes; count && note < notes + count;
	     note++) {
		terms_t terms = read_terms(view->arena, note->terms);
		json_object *price = append_object(list), *parts;

		put_text(price, "resource",
			 view->model->resources[note->resource].name);
		put_number(price, "amount", note->amount);
		put_number(price, "share",
			   terms.share ? terms.share : UNLIMITED);
		put_flag(price, "minimum", terms.is_minimum);
		put_number(price, "out_of_reach", terms.out_of_reach);
		put_number(price, "planned_away", terms.planned_away);
		put_number(price, "waking", terms.waking);
		parts = put_list(price, "terms");
		for (int i = 0; i < terms.count; i++) {
			json_object *part = append_object(parts);

			put_text(part, "name", terms.at[i].key);
			put_number(part, "count", terms.at[i].count);
			put_real(part, "rate",
				 (double) terms.at[i].rate / EXACT_ONE, true);
		}
	}
}
