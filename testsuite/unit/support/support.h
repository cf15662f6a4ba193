/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the unit tests share: loading a configuration from text. */
#ifndef STRATA_UNIT_SUPPORT_H
#define STRATA_UNIT_SUPPORT_H

#include <check.h>

#include "config/config.h"
#include "ledger/ledger.h"

/* check's macros and Slurm's logging both want these names. */
#undef fail

typedef struct {
	const char *conf; /* topology.conf; NULL files do not exist */
	const char *yaml; /* topology.yaml */
	const char *resources;
} texts_t;

/* Writes a file in this process's scratch folder, and returns its path. */
const char *write_file(const char *name, const char *text, size_t length);

/* NULL if there are errors. *report gets every diagnostic, to be xfreed. */
model_t *load_texts(texts_t texts, char **report);

/* Fails the test if there are errors. */
model_t *load_good(texts_t texts);

/* The ids of a hostlist's nodes, as written, in the model's memory. */
ints_t nodes_named(model_t *model, const char *hosts);

/* Text that shows the whole model, to be xfreed. */
char *dump_model(const model_t *model);

/* A number from the environment, for long runs. */
long setting(const char *name, long otherwise);

/* A small generator that is the same everywhere. Returns 0..limit-1. */
int random_below(uint64_t *state, int limit);

/* The most that so many trials may show of an event with that measured rate. */
long within_chance(long trials, double rate);

#define ck_assert_has(text, part)                                              \
	ck_assert_msg((text) && strstr(text, part), "\"%s\" is not in: %s",    \
		      part, (text) ? (text) : "(nothing)")

/* ledger_put() for a claim that has only its charge. */
claim_t *ledger_add(ledger_t *ledger, claim_kind_t kind, uint32_t id,
		    charge_t *charge);

TCase *add_case(Suite *suite, const char *name);
void add_config_tests(Suite *suite);
void add_amount_tests(Suite *suite);
void add_sort_tests(Suite *suite);
void add_rates_config_tests(Suite *suite);
void add_price_tests(Suite *suite);
void add_limit_tests(Suite *suite);
void add_meter_tests(Suite *suite);
void add_outside_tests(Suite *suite);
void add_schedule_tests(Suite *suite);
void add_share_tests(Suite *suite);
void add_throttle_tests(Suite *suite);
void add_input_tests(Suite *suite);
void add_move_tests(Suite *suite);
void add_request_tests(Suite *suite);
void add_large_tests(Suite *suite);
void add_ledger_tests(Suite *suite);
void add_place_tests(Suite *suite);
void add_property_tests(Suite *suite);
void add_snapshot_tests(Suite *suite);
void add_planted_tests(Suite *suite);
void add_check_tests(Suite *suite);
void add_sched_tests(Suite *suite);
void add_queue_tests(Suite *suite);
void add_tight_tests(Suite *suite);
void add_skip_tests(Suite *suite);
void add_history_tests(Suite *suite);
void add_hall_tests(Suite *suite);
void add_thread_role_tests(Suite *suite);
void add_sampled_tests(Suite *suite);
void add_selector_tests(Suite *suite);

#endif
