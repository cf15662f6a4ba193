# SPDX-License-Identifier: GPL-2.0-or-later

unit_tests_SOURCES += \
	testsuite/unit/cluster.c \
	testsuite/unit/cluster.h \
	testsuite/unit/driver.c \
	testsuite/unit/driver.h \
	testsuite/unit/fake_cons_tres.c \
	testsuite/unit/fake_cons_tres.h \
	testsuite/unit/generate.c \
	testsuite/unit/generate.h \
	testsuite/unit/hall.c \
	testsuite/unit/hall.h \
	testsuite/unit/judge.c \
	testsuite/unit/judge.h \
	testsuite/unit/main.c \
	testsuite/unit/oracle.c \
	testsuite/unit/oracle.h \
	testsuite/unit/passes.c \
	testsuite/unit/passes.h \
	testsuite/unit/support.c \
	testsuite/unit/support.h \
	testsuite/unit/test_amount.c \
	testsuite/unit/test_check.c \
	testsuite/unit/test_config.c \
	testsuite/unit/test_histories.c \
	testsuite/unit/test_history.c \
	testsuite/unit/test_input.c \
	testsuite/unit/test_large.c \
	testsuite/unit/test_ledger.c \
	testsuite/unit/test_limit.c \
	testsuite/unit/test_meter.c \
	testsuite/unit/test_move.c \
	testsuite/unit/test_place.c \
	testsuite/unit/test_planted.c \
	testsuite/unit/test_price.c \
	testsuite/unit/test_property.c \
	testsuite/unit/test_queues.c \
	testsuite/unit/test_rates_config.c \
	testsuite/unit/test_request.c \
	testsuite/unit/test_sampled.c \
	testsuite/unit/test_sched.c \
	testsuite/unit/test_skip.c \
	testsuite/unit/test_snapshot.c \
	testsuite/unit/test_thread_role.c \
	testsuite/unit/test_tight.c \
	testsuite/unit/timed_nodes.c \
	testsuite/unit/timed_nodes.h
