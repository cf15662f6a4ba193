/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A thread that Slurm gives other work must not keep its role. */
#include <sys/prctl.h>

#include "compat/ctld/ctld.h"
#include "support.h"

START_TEST(a_role_ends_with_the_name)
{
	prctl(PR_SET_NAME, "first");
	thread_note_backfill();
	thread_note_submission(100);
	ck_assert(thread_is_backfill() && thread_is_submitting(100, 101));
	ck_assert(!thread_is_submitting(99, 101));
	prctl(PR_SET_NAME, "second");
	ck_assert(_i ? !thread_is_backfill() : !thread_is_submitting(100, 101));
}
END_TEST

START_TEST(a_submission_ends_under_the_same_name)
{
	thread_note_submission(100);
	ck_assert(!thread_is_submitting(200, 200));
	thread_note_submission(300);
	thread_end_submission();
	ck_assert(!thread_is_submitting(300, 300));
}
END_TEST

void add_thread_role_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "thread_role");

	tcase_add_loop_test(tests, a_role_ends_with_the_name, 0, 2);
	tcase_add_test(tests, a_submission_ends_under_the_same_name);
}
