# SPDX-License-Identifier: GPL-2.0-or-later

libstrata_la_SOURCES += \
	plugins/cons_tres/ask.c \
	plugins/cons_tres/ask.h \
	plugins/cons_tres/assign.c \
	plugins/cons_tres/assign.h \
	plugins/cons_tres/class_cache.c \
	plugins/cons_tres/class_cache.h \
	plugins/cons_tres/cores.c \
	plugins/cons_tres/cores.h \
	plugins/cons_tres/eval_nodes.c \
	plugins/cons_tres/eval_nodes.h \
	plugins/cons_tres/free_times.c \
	plugins/cons_tres/free_times.h \
	plugins/cons_tres/handover.c \
	plugins/cons_tres/handover.h \
	plugins/cons_tres/hardware.c \
	plugins/cons_tres/hardware.h \
	plugins/cons_tres/job_quote.c \
	plugins/cons_tres/job_quote.h \
	plugins/cons_tres/narrow.c \
	plugins/cons_tres/narrow.h \
	plugins/cons_tres/node_avail.c \
	plugins/cons_tres/node_avail.h \
	plugins/cons_tres/node_class.c \
	plugins/cons_tres/node_class.h \
	plugins/cons_tres/node_usage.c \
	plugins/cons_tres/node_usage.h \
	plugins/cons_tres/partition.c \
	plugins/cons_tres/partition.h \
	plugins/cons_tres/picker.c \
	plugins/cons_tres/picker.h \
	plugins/cons_tres/round.c \
	plugins/cons_tres/round.h \
	plugins/cons_tres/sample.c \
	plugins/cons_tres/sample.h \
	plugins/cons_tres/sample_state.h \
	plugins/cons_tres/shape.c \
	plugins/cons_tres/shape.h \
	plugins/cons_tres/sizes.c \
	plugins/cons_tres/sizes.h \
	plugins/cons_tres/victims.c \
	plugins/cons_tres/victims.h
