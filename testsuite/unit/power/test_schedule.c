/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The windows of a limit that repeats. */
#include "support.h"

#include "format/format.h"

#define HOUR ((time_t) 3600)

/*
 * Central Europe. In 2027 its clocks change on 28 March and on 31 October, both
 * Sundays.
 */
#define ZONE "CET-1CEST,M3.5.0,M10.5.0/3"

static time_t utc(const char *text)
{
	struct tm parts = { 0 };

	ck_assert_ptr_nonnull(strptime(text, "%F %R", &parts));
	return timegm(&parts);
}

static limit_t repeating(limit_repeat_t repeat, const char *first, int hours)
{
	setenv("TZ", ZONE, true);
	tzset();
	return (limit_t) { .end = LIMIT_ENDLESS,
			   .repeat = repeat,
			   .first = utc(first),
			   .length = hours * HOUR };
}

/* All times are UTC. */
static const struct {
	limit_repeat_t repeat;
	int hours;
	const char *first, *after, *start, *end;
} windows[] = {
	/* 16:00 to 20:00, on both sides of both changes. */
	{ REPEAT_DAILY, 4, "2027-01-04 15:00", "2027-03-27 18:59",
	  "2027-03-27 15:00", "2027-03-27 19:00" },
	{ REPEAT_DAILY, 4, "2027-01-04 15:00", "2027-03-27 19:00",
	  "2027-03-28 14:00", "2027-03-28 18:00" },
	{ REPEAT_DAILY, 4, "2027-07-01 14:00", "2027-10-30 18:00",
	  "2027-10-31 15:00", "2027-10-31 19:00" },
	/* 22:00 to 06:00: an ordinary night, a short one and a long one. */
	{ REPEAT_DAILY, 8, "2027-01-04 21:00", "2027-02-02 01:00",
	  "2027-02-01 21:00", "2027-02-02 05:00" },
	{ REPEAT_DAILY, 8, "2027-01-04 21:00", "2027-03-27 12:00",
	  "2027-03-27 21:00", "2027-03-28 04:00" },
	{ REPEAT_DAILY, 8, "2027-01-04 21:00", "2027-10-31 04:30",
	  "2027-10-30 20:00", "2027-10-31 05:00" },
	/*
	 * From 02:30 and until 02:30, which is skipped once and comes twice
	 * once.
	 */
	{ REPEAT_DAILY, 2, "2027-01-04 01:30", "2027-03-27 12:00",
	  "2027-03-28 00:30", "2027-03-28 02:30" },
	{ REPEAT_DAILY, 2, "2027-01-04 01:30", "2027-10-30 12:00",
	  "2027-10-31 00:30", "2027-10-31 03:30" },
	{ REPEAT_DAILY, 2, "2027-01-03 23:30", "2027-10-30 12:00",
	  "2027-10-30 22:30", "2027-10-31 01:30" },
	/* Friday's night reaches into Saturday, and the next is Monday's. */
	{ REPEAT_WEEKDAY, 8, "2027-01-04 21:00", "2027-01-09 02:00",
	  "2027-01-08 21:00", "2027-01-09 05:00" },
	{ REPEAT_WEEKDAY, 8, "2027-01-04 21:00", "2027-01-09 05:00",
	  "2027-01-11 21:00", "2027-01-12 05:00" },
	{ REPEAT_WEEKEND, 24, "2027-01-03 23:00", "2027-01-01 00:00",
	  "2027-01-08 23:00", "2027-01-09 23:00" },
	{ REPEAT_WEEKLY, 50, "2027-01-06 11:00", "2027-04-02 11:00",
	  "2027-03-31 10:00", "2027-04-02 12:00" },
	{ REPEAT_WEEKLY, 1, "2027-01-06 11:00", "2026-01-01 00:00",
	  "2027-01-06 11:00", "2027-01-06 12:00" },
};

START_TEST(windows_keep_local_time)
{
	limit_t limit = repeating(windows[_i].repeat, windows[_i].first,
				  windows[_i].hours),
		window;

	ck_assert(limit_next_window(&limit, utc(windows[_i].after), &window));
	ck_assert_int_eq(window.start, utc(windows[_i].start));
	ck_assert_int_eq(window.end, utc(windows[_i].end));
}
END_TEST

static model_t *load_hall(int count)
{
	char *text = xstrdup_printf(
		"- {resource: power, mode: MODE_3, layers: [{layer_name: hall, nodes: n1, count: %d}]}",
		count);
	model_t *model = load_good((texts_t) { .resources = text });

	xfree(text);
	return model;
}

/* It has only the comment, which says that Monday's window was shed for. */
START_TEST(a_controller_that_was_down_when_a_window_began_sheds_for_it)
{
	static const char comment[] =
		"strata/1 limit layer=power/hall count=750 shed=no name=peak share=75 repeat=daily first=1799074800 for=14400 shed_for=1799074800";
	limit_t limit = repeating(REPEAT_NO, "2000-01-01 00:00", 0), window;
	model_t *model = load_hall(1000), *grown = load_hall(2000);
	char *written;

	ck_assert(limit_read(model, comment, &limit));
	ck_assert(limit_next_window(&limit, utc("2027-01-04 17:00"), &window) &&
		  window.shed == SHED_DONE);
	ck_assert(limit_next_window(&limit, utc("2027-01-06 17:00"), &window) &&
		  window.shed == SHED_DUE);
	ck_assert(limit_is_in_force(&window, utc("2027-01-06 17:00")));
	written = limit_write(&window);
	ck_assert_str_eq(written, comment);
	ck_assert(limit_read(grown, comment, &limit) && limit.count == 1500);
	xfree(written);
	model_destroy(model);
	model_destroy(grown);
}
END_TEST

void add_schedule_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "schedule");

	tcase_add_loop_test(tests, windows_keep_local_time, 0,
			    COUNT_OF(windows));
	tcase_add_test(
		tests,
		a_controller_that_was_down_when_a_window_began_sheds_for_it);
}
