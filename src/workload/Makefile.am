# SPDX-License-Identifier: GPL-2.0-or-later

libworkload_la_SOURCES += \
	src/workload/history.c \
	src/workload/internal.h \
	src/workload/read.c \
	src/workload/sacct.c \
	src/workload/swf.c \
	src/workload/values.c \
	src/workload/workload.h
