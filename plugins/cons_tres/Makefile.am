# SPDX-License-Identifier: GPL-2.0-or-later

libselector_la_SOURCES += \
	plugins/cons_tres/cons_tres.h \
	plugins/cons_tres/internal.h \
	plugins/cons_tres/query.c \
	plugins/cons_tres/selector.c \
	plugins/cons_tres/size_list.c \
	plugins/cons_tres/eval/assign.c \
	plugins/cons_tres/eval/choose_nodes.c \
	plugins/cons_tres/eval/class_cache.c \
	plugins/cons_tres/eval/eval.h \
	plugins/cons_tres/eval/eval_nodes.c \
	plugins/cons_tres/eval/node_avail.c \
	plugins/cons_tres/nodes/free_times.c \
	plugins/cons_tres/nodes/hardware.c \
	plugins/cons_tres/nodes/job_quote.c \
	plugins/cons_tres/nodes/node_usage.c \
	plugins/cons_tres/nodes/nodes.h \
	plugins/cons_tres/nodes/partition.c \
	plugins/cons_tres/nodes/shape.c \
	plugins/cons_tres/sampled/future_start.c \
	plugins/cons_tres/sampled/node_class.c \
	plugins/cons_tres/sampled/sample.c \
	plugins/cons_tres/sampled/sampled.h \
	plugins/cons_tres/sampled/victims.c
