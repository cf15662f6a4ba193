# SPDX-License-Identifier: GPL-2.0-or-later

libworkload_la_SOURCES += \
	src/workload/history.c \
	src/workload/internal.h \
	src/workload/lines.c \
	src/workload/neighbours.c \
	src/workload/outages.c \
	src/workload/read.c \
	src/workload/regression.c \
	src/workload/sacct.c \
	src/workload/sacct_json.c \
	src/workload/swf.c \
	src/workload/table.c \
	src/workload/tres.c \
	src/workload/values.c \
	src/workload/workload.h
