# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/sched/can_ever_run.c \
	src/sched/run_now.c \
	src/sched/running.c \
	src/sched/sched.h \
	src/sched/shed_price.c \
	src/sched/will_run.c \
	src/sched/backfill/backfill.h \
	src/sched/backfill/next_try.c \
	src/sched/backfill/plan_review.c \
	src/sched/backfill/turn.c \
	src/sched/plan/early_plan.c \
	src/sched/plan/plan.c \
	src/sched/plan/plan.h \
	src/sched/plan/tight.c \
	src/sched/plan/tight_reason.c \
	src/sched/select/full_layers.c \
	src/sched/select/future_start.c \
	src/sched/select/job_test.c \
	src/sched/select/preempt.c \
	src/sched/select/select.h \
	src/sched/select/selector.c \
	src/sched/select/whole_nodes.c \
	src/sched/state/earliest.c \
	src/sched/state/node_space.c \
	src/sched/state/state.c \
	src/sched/state/state.h \
	src/sched/state/tight_option.c
