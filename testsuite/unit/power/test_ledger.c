/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Charges, and room over time. */
#include "ledger/ledger.h"
#include "support.h"

#define LAYERS                                                                 \
	"  layers:\n  - {layer_name: a, nodes: \"n[1-2]\", count: 100}\n"      \
	"  - {layer_name: b, nodes: \"n[3-4]\", count: 100}\n"                 \
	"  - {layer_name: all, nodes: \"n[1-4]\", count: 100}\n"

static model_t *site_in_mode(int mode)
{
	char *text =
		xstrdup_printf("- resource: r\n  mode: MODE_%d\n" LAYERS, mode);
	model_t *model = load_good((texts_t) { .resources = text });

	xfree(text);
	return model;
}

static const struct {
	int mode;
	const char *nodes;
	int64_t room[3];
	const char *debits, *shortfall;
} charges[] = {
	{ 1, "n1", { 9, 9, 9 }, "a:5 " },
	{ 1, "n1", { 4, 9, 9 }, "all:5 " },
	{ 1, "n[2-3]", { 9, 9, 9 }, "all:5 " },
	{ 1, "n[2-3]", { 0, 9, 0 }, "b:5 " },
	{ 1,
	  "n1",
	  { 2, 9, 4 },
	  "all:5 ",
	  "needs 5 of r in layer all, which has room for 4" },
	{ 2, "n[1-3]", { 5, 5, 5 }, "a:5 b:5 all:5 " },
	{ 2,
	  "n1",
	  { 4, 0, 9 },
	  "a:5 all:5 ",
	  "needs 5 of r in layer a, which has room for 4" },
	{ 3, "n[1-3]", { 10, 5, 15 }, "a:10 b:5 all:15 " },
	{ 3,
	  "n[1-3]",
	  { 9, 5, -3 },
	  "a:10 b:5 all:15 ",
	  "needs 15 of r in layer all, which has room for 0" },
	{ 3, "n1,n9", { 9, 9, 9 }, "a:5 all:5 ", "in the layers of r" },
};

START_TEST(charges_by_mode)
{
	model_t *model = site_in_mode(charges[_i].mode);
	request_t request = { 1, .at = { { 0, 5, false, NONE } } };
	ints_t nodes = nodes_named(model, charges[_i].nodes);
	shortfall_t shortfall;
	charge_t charge;
	bool fits = charge_compute(model, &request, &nodes, charges[_i].room,
				   &charge, &shortfall);
	char *text = NULL;

	for (int i = 0; i < charge.count; i++)
		xstrfmtcat(text, "%s:%" PRId64 " ",
			   model->layers[charge.at[i].layer].name,
			   charge.at[i].amount);
	ck_assert_str_eq(text, charges[_i].debits);
	ck_assert_int_eq(fits, !charges[_i].shortfall);
	xfree(text);
	if (!fits) {
		text = shortfall_describe(model, &shortfall);
		ck_assert_has(text, charges[_i].shortfall);
	}
	xfree(text);
	charge_clear(&charge);
	model_destroy(model);
}
END_TEST

typedef struct {
	claim_kind_t kind;
	int amount, start, end, priority, resv_id, het_job_id;
} claim_row_t;

/* The time is 100, and the viewer job 50 of rank 5. Claims are of 1, 2... */
static const struct {
	claim_row_t claims[3];
	int start, end, resv_id, het_job_id, room;
} rooms[] = {
	{ { { CLAIM_HELD, 30, 0, 200 } }, 100, 300, 0, 0, 70 },
	{ { { CLAIM_HELD, 30, 0, 200 } }, 200, 300, 0, 0, 100 },
	{ { { CLAIM_HELD, 30, 0, 50 } }, 100, 300, 0, 0, 70 },
	{ { { CLAIM_HELD, 30, 0, 200 }, { CLAIM_PLANNED, 80, 200, 400, 9 } },
	  100,
	  200,
	  0,
	  0,
	  70 },
	{ { { CLAIM_HELD, 30, 0, 200 }, { CLAIM_PLANNED, 80, 200, 400, 9 } },
	  100,
	  201,
	  0,
	  0,
	  20 },
	{ { { CLAIM_HELD, 30, 0, 250 }, { CLAIM_PLANNED, 60, 200, 400, 9 } },
	  100,
	  201,
	  0,
	  0,
	  10 },
	{ { { CLAIM_PLANNED, 80, 200, 400, 4 } }, 100, 300, 0, 0, 100 },
	{ { { CLAIM_PLANNED, 80, 200, 400, 5 } }, 100, 300, 0, 0, 20 },
	{ { { CLAIM_PLANNED, 80, 100, 110, 1, 0, 7 } }, 500, 600, 0, 7, 20 },
	{ { { CLAIM_RESERVED, 40, 200, 300, 0, 3 } }, 100, 200, 0, 0, 100 },
	{ { { CLAIM_RESERVED, 40, 200, 300, 0, 3 } }, 100, 250, 0, 0, 60 },
	{ { { CLAIM_RESERVED, 40, 0, 90, 0, 3 } }, 100, 250, 0, 0, 100 },
	{ { { CLAIM_RESERVED, 40, 0, 300, 0, 3 },
	    { CLAIM_HELD, 30, 0, 200, 0, 3 } },
	  100,
	  250,
	  0,
	  0,
	  60 },
	{ { { CLAIM_RESERVED, 40, 0, 300, 0, 3 },
	    { CLAIM_HELD, 70, 0, 200, 0, 3 } },
	  100,
	  250,
	  0,
	  0,
	  30 },
	{ { { CLAIM_RESERVED, 40, 0, 300, 0, 3 },
	    { CLAIM_HELD, 30, 0, 200, 0, 3 } },
	  100,
	  250,
	  3,
	  0,
	  70 },
};

START_TEST(finds_the_least_room)
{
	model_t *model = site_in_mode(3);
	ledger_t *ledger = ledger_create(model);
	viewpoint_t view = { 100, rooms[_i].start,	rooms[_i].end,	  50,
			     5,	  rooms[_i].het_job_id, rooms[_i].resv_id };
	int64_t room[3];

	for (int i = 0; rooms[_i].claims[i].amount; i++) {
		const claim_row_t *row = &rooms[_i].claims[i];
		charge_t charge = { 0 };

		charge_add_layer(model, &charge, 0, row->amount);
		ledger_put(ledger,
			   &(claim_t) { row->kind, i + 1, .charge = charge,
					.start = row->start, .end = row->end,
					.priority = row->priority,
					.resv_id = row->resv_id,
					.het_job_id = row->het_job_id });
	}
	room_over(ledger, &view, room);
	ck_assert_int_eq(room[0], rooms[_i].room);
	ck_assert_int_eq(room[1], 100);
	ck_assert_int_eq(room[2], rooms[_i].room);
	ledger_destroy(ledger);
	model_destroy(model);
}
END_TEST

START_TEST(never_counts_a_job_twice)
{
	model_t *model = site_in_mode(3);
	ledger_t *ledger = ledger_create(model);
	viewpoint_t view = { .now = 100,
			     .start = 100,
			     .end = 101,
			     .freed = &(ints_t) { (int[]) { 2 }, 1 } };
	int64_t room[3];

	for (int i = 0; i < 6; i++) {
		charge_t charge = { 0 };

		charge_add_layer(model, &charge, 1, 10 + i);
		ledger_add(ledger, CLAIM_HELD, 1 + i % 3, &charge);
	}
	ck_assert_int_eq(ledger_used(ledger)[2], 13 + 14 + 15);
	ck_assert(ledger_remove(ledger, CLAIM_HELD, 1));
	ck_assert(!ledger_remove(ledger, CLAIM_HELD, 1));
	room_over(ledger, &view, room);
	ck_assert_int_eq(room[1], 100 - 15);
	ledger_destroy(ledger);
	model_destroy(model);
}
END_TEST

/*
 * Some are overdue, and some draw on the reservations, whose ids are below 5.
 */
static void add_random_claims(ledger_t *ledger, uint64_t *seed, int kinds)
{
	for (int owner = random_below(seed, 40); owner; owner--) {
		claim_t draft = { owner < 5 && kinds == CLAIM_KINDS
					  ? CLAIM_RESERVED
				  : owner % 3 ? CLAIM_PLANNED
					      : CLAIM_HELD,
				  owner };
		claim_t *claim;

		charge_add_layer(ledger_model(ledger), &draft.charge,
				 random_below(seed, 2),
				 1 + random_below(seed, 20));
		draft.resv_id = draft.kind == CLAIM_RESERVED
					? owner
					: random_below(seed, 8);
		draft.start = 40 + random_below(seed, 300);
		draft.priority = random_below(seed, 9);
		claim = ledger_put(ledger, &draft);
		ledger_set_end(ledger, claim,
			       claim->start + 1 + random_below(seed, 200));
	}
	for (int i = 0; i < 5; i++)
		ledger_remove(ledger, CLAIM_HELD, 3 * random_below(seed, 14));
	ck_assert_pstr_eq(ledger_check(ledger), NULL);
}

/* By the rule itself: a reservation counts as the larger of itself and its
 * jobs. */
static int64_t plain_use(const ledger_t *ledger, viewpoint_t view, int layer,
			 time_t time)
{
	int64_t reserved[8] = { 0 }, drawn[8] = { 0 }, use = 0;

	view.start = time;
	view.end = time + 1;
	for (int kind = 0; kind < CLAIM_KINDS; kind++) {
		for (int i = 0; i < ledger_count(ledger, kind); i++) {
			const claim_t *claim = ledger_at(ledger, kind, i);

			for (int j = 0; claim_is_in_view(&view, claim) &&
					j < claim->charge.count;
			     j++) {
				if (claim->charge.at[j].layer == layer)
					(kind == CLAIM_RESERVED
						 ? reserved
						 : drawn)[claim->resv_id] +=
						claim->charge.at[j].amount;
			}
		}
	}
	for (int id = 0; id < 8; id++)
		use += MAX(reserved[id], drawn[id]);
	return use;
}

START_TEST(room_agrees_with_a_sum_at_every_second)
{
	model_t *model = site_in_mode(3);
	ledger_t *ledger = ledger_create(model);
	uint64_t seed = _i + 1;
	ints_t freed = { (int[]) { 6, 9, 21, 30 }, 4 };
	viewpoint_t view = { 100,
			     100 + _i % 3 * random_below(&seed, 150),
			     0,
			     50,
			     3,
			     .resv_id = random_below(&seed, 8),
			     .freed = _i % 2 ? &freed : NULL };
	int64_t room[3];

	view.end = view.start + 1 + random_below(&seed, 200);
	add_random_claims(ledger, &seed, CLAIM_KINDS);
	room_over(ledger, &view, room);
	for (int layer = 0; layer < 3; layer++) {
		int64_t peak = 0;

		for (time_t time = view.start; time < view.end; time++)
			peak = MAX(peak, plain_use(ledger, view, layer, time));
		ck_assert_int_eq(room[layer],
				 model->layers[layer].capacity - peak);
	}
	ledger_destroy(ledger);
	model_destroy(model);
}
END_TEST

/* Room grows only at the listed times, and a start is clear just if it has
 * room. */
START_TEST(starts_agree_with_room)
{
	model_t *model = site_in_mode(3);
	ledger_t *ledger = ledger_create(model);
	request_t request = { 1, .at = { { 0, 1, false, NONE } } };
	uint64_t seed = _i + 1;
	debit_t need = { 2, 1 + random_below(&seed, 100) };
	int length = 1 + random_below(&seed, 90), count, at = 0;
	ints_t freed = { (int[]) { 6, 9, 21, 30 }, 4 };
	time_t first = _i % 3 ? 100 : 110, clear = 0, *times;
	viewpoint_t view = { 100, first, first + length,
			     50,  3,	 .freed = _i % 2 ? &freed : NULL };
	int64_t room[3], before = 0;
	full_spans_t spans;

	add_random_claims(ledger, &seed, CLAIM_RESERVED);
	count = starts_list(model->arena, ledger, &view, 400, &request, false,
			    &times);
	spans = starts_full_spans(model->arena, ledger, &view, need);
	for (; view.start <= 400; view.start++, view.end++, before = room[2]) {
		room_over(ledger, &view, room);
		if (clear < view.start)
			clear = starts_first_clear(&spans, view.start);
		ck_assert((clear == view.start) == (room[2] >= need.amount));
		if (at < count && times[at] == view.start)
			at++;
		else
			ck_assert_int_le(room[2], before);
	}
	ck_assert_int_eq(at, count);
	ledger_destroy(ledger);
	model_destroy(model);
}
END_TEST

void add_ledger_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "ledger");

	tcase_add_loop_test(tests, charges_by_mode, 0, COUNT_OF(charges));
	tcase_add_loop_test(tests, finds_the_least_room, 0, COUNT_OF(rooms));
	tcase_add_test(tests, never_counts_a_job_twice);
	tcase_add_loop_test(tests, starts_agree_with_room, 0, 60);
	tcase_add_loop_test(tests, room_agrees_with_a_sum_at_every_second, 0,
			    60);
}
