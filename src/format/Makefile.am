# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/format/format.h \
	src/format/internal.h \
	src/format/layers_in_use.c \
	src/format/limit_comment.c \
	src/format/pairs.c \
	src/format/record.c \
	src/format/record_meter.c \
	src/format/record_nodes.c \
	src/format/record_throttle.c
