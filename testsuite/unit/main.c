/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "support.h"

int main(void)
{
	Suite *suite = suite_create("strata");
	SRunner *runner;
	int failed;

	add_config_tests(suite);
	add_amount_tests(suite);
	add_sort_tests(suite);
	add_rates_config_tests(suite);
	add_price_tests(suite);
	add_limit_tests(suite);
	add_meter_tests(suite);
	add_outside_tests(suite);
	add_schedule_tests(suite);
	add_share_tests(suite);
	add_throttle_tests(suite);
	add_input_tests(suite);
	add_move_tests(suite);
	add_request_tests(suite);
	add_ledger_tests(suite);
	add_place_tests(suite);
	add_large_tests(suite);
	add_property_tests(suite);
	add_snapshot_tests(suite);
	add_planted_tests(suite);
	add_check_tests(suite);
	add_sched_tests(suite);
	add_queue_tests(suite);
	add_tight_tests(suite);
	add_skip_tests(suite);
	add_history_tests(suite);
	add_hall_tests(suite);
	add_thread_role_tests(suite);
	add_sampled_tests(suite);
	add_selector_tests(suite);
	runner = srunner_create(suite);
	srunner_run_all(runner, CK_ENV);
	failed = srunner_ntests_failed(runner);
	printf("unit tests: %d passed, %d failed\n",
	       srunner_ntests_run(runner) - failed, failed);
	srunner_free(runner);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
