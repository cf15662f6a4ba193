/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the cons_tres selector reads from Slurm's records for the scheduler. */
#include "fake_cons_tres.h"

static job_test_args_t call_for(job_record_t *job)
{
	return (job_test_args_t) { job, bit_copy(up_node_bitmap), 1, 1,
				   1,	SELECT_MODE_WILL_RUN };
}

static void assert_listed(cons_tres_selector_t *selector, node_scope_t scope,
			  const char *expected)
{
	ints_t nodes, required;
	char *text = NULL;

	selector->selector.list_nodes(&selector->selector, scope, &nodes,
				      &required);
	for (int i = 0; i < nodes.count; i++)
		xstrfmtcat(text, "%d", nodes.at[i]);
	ck_assert_pstr_eq(text, expected);
	ck_assert(required.count == 1 && required.at[0] == 7);
	xfree(text);
}

/* Node 0 is excluded, 1 is drained, 2 does not answer, and 3 only sleeps. */
START_TEST(lists_the_nodes_of_each_scope)
{
	cons_tres_selector_t selector;
	job_test_args_t call;
	job_details_t *details;

	fake_open((fake_site_t) { 8 });
	call = call_for(fake_job(1, 0));
	details = call.job->details;
	bit_set(details->exc_node_bitmap = bit_alloc(8), 0);
	bit_set(details->req_node_bitmap = bit_alloc(8), 7);
	node_record_table_ptr[1]->node_state |= NODE_STATE_DRAIN;
	node_record_table_ptr[2]->node_state |= NODE_STATE_NO_RESPOND;
	node_record_table_ptr[3]->node_state |=
		NODE_STATE_NO_RESPOND | NODE_STATE_POWERED_DOWN;
	bit_nclear(avail_node_bitmap = bit_copy(up_node_bitmap), 1, 3);
	bit_nclear(call.nodes, 0, 4);
	cons_tres_selector_init(&selector, &call);
	assert_listed(&selector, NODES_OFFERED, "567");
	assert_listed(&selector, NODES_UP, "34567");
	assert_listed(&selector, NODES_ALL, "1234567");
	assert_listed(&selector, NODES_LISTED, "01234567");
	cons_tres_selector_finish(&selector, false, NULL);
	FREE_NULL_BITMAP(avail_node_bitmap);
	FREE_NULL_BITMAP(details->exc_node_bitmap);
	FREE_NULL_BITMAP(call.nodes);
	fake_close();
}
END_TEST

START_TEST(lists_the_preemptees_in_slurms_order)
{
	const preemptee_t *listed;
	cons_tres_selector_t selector;
	job_record_t *first, *second;
	job_test_args_t call;

	fake_open((fake_site_t) { 8 });
	second = fake_start(0, 4, 0, time(NULL) + 60);
	first = fake_start(4, 4, 0, time(NULL) + 60);
	call = call_for(fake_job(1, 0));
	list_append(call.preemptable = list_create(NULL), first);
	list_append(call.preemptable, second);
	cons_tres_selector_init(&selector, &call);
	ck_assert_int_eq(
		selector.selector.list_preemptees(&selector.selector, &listed),
		2);
	ck_assert(listed[0].id == first->job_id &&
		  listed[1].id == second->job_id);
	ck_assert(listed[0].components.count == 1 &&
		  listed[0].components.at[0] == (int) first->job_id);
	cons_tres_selector_finish(&selector, false, NULL);
	FREE_NULL_LIST(call.preemptable);
	FREE_NULL_BITMAP(call.nodes);
	fake_close();
}
END_TEST

START_TEST(quotes_what_a_job_gets_of_each_node)
{
	job_record_t *job;
	quote_t quote;

	fake_open((fake_site_t) { 8 });
	job_quote(fake_job(2, 0), &quote);
	ck_assert_int_eq(quote.grain, BY_NODE);
	job_quote(job = fake_job(2, 3), &quote);
	ck_assert_int_eq(quote.grain, BY_CORE);
	ck_assert(quote.least[0] == 3 && quote.totals[0] == 6);

	/* On one node, all its tasks are there. */
	job = fake_job(1, 1);
	job->details->min_cpus = 4;
	job->details->mc_ptr = &(multi_core_data_t) { .threads_per_core = 1 };
	job->part_ptr->cr_type = COMPAT_SELECT(SOCKET);
	job_quote(job, &quote);
	ck_assert_int_eq(quote.grain, BY_SOCKET);
	ck_assert(quote.least[0] == 4 && quote.threads == 1);
	fake_close();
}
END_TEST

START_TEST(blocks_are_owned_until_their_job_ends)
{
	job_record_t *job;

	fake_open((fake_site_t) { 8, true });
	job = fake_start(0, 1, 0, time(NULL) + 60);
	node_usage_note_start(job);
	ck_assert(!node_usage_blocks_are_owned());
	job->job_resrcs->whole_node |= WHOLE_TOPO;
	node_usage_note_start(job);
	ck_assert(node_usage_blocks_are_owned());
	job->job_state = JOB_COMPLETE;
	ck_assert(!node_usage_blocks_are_owned());
	fake_close();
}
END_TEST

START_TEST(ten_reviews_find_changed_hardware)
{
	uint64_t before;

	fake_open((fake_site_t) { 40 });
	before = hardware_get()->hashes[39];
	node_record_table_ptr[39]->real_memory++;
	ck_assert(hardware_is_kept());
	for (int i = 0; i < 10; i++)
		hardware_review();
	ck_assert_uint_ne(hardware_get()->hashes[39], before);
	fake_close();
}
END_TEST

void add_selector_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "selector");

	tcase_add_test(tests, lists_the_nodes_of_each_scope);
	tcase_add_test(tests, lists_the_preemptees_in_slurms_order);
	tcase_add_test(tests, quotes_what_a_job_gets_of_each_node);
	tcase_add_test(tests, blocks_are_owned_until_their_job_ends);
	tcase_add_test(tests, ten_reviews_find_changed_hardware);
}
