# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/sched/backfill.c \
	src/sched/backfill.h \
	src/sched/bars.c \
	src/sched/bars.h \
	src/sched/can_ever_run.c \
	src/sched/can_ever_run.h \
	src/sched/earliest.c \
	src/sched/earliest.h \
	src/sched/early_plan.c \
	src/sched/early_plan.h \
	src/sched/forecast.c \
	src/sched/forecast.h \
	src/sched/meter.c \
	src/sched/meter.h \
	src/sched/node_picker.c \
	src/sched/node_picker.h \
	src/sched/node_space.c \
	src/sched/node_space.h \
	src/sched/overdraw.c \
	src/sched/overdraw.h \
	src/sched/pick.c \
	src/sched/pick.h \
	src/sched/picker.c \
	src/sched/picker.h \
	src/sched/plan.c \
	src/sched/plan.h \
	src/sched/preempt.c \
	src/sched/preempt.h \
	src/sched/review.c \
	src/sched/review.h \
	src/sched/run_now.c \
	src/sched/run_now.h \
	src/sched/running.c \
	src/sched/running.h \
	src/sched/sched.c \
	src/sched/sched.h \
	src/sched/shed.c \
	src/sched/shed.h \
	src/sched/skip.c \
	src/sched/skip.h \
	src/sched/will_run.c \
	src/sched/will_run.h
