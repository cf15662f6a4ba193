# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/util/amount.c \
	src/util/amount.h \
	src/util/arena.c \
	src/util/arena.h \
	src/util/base.h \
	src/util/gres_text.c \
	src/util/gres_text.h \
	src/util/heap.h \
	src/util/hosts.c \
	src/util/hosts.h \
	src/util/names.c \
	src/util/names.h \
	src/util/number.c \
	src/util/number.h \
	src/util/sort.c \
	src/util/sort.h \
	src/util/text.c \
	src/util/text.h
