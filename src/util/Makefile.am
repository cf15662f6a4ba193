# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/util/amount.c \
	src/util/arena.c \
	src/util/clock.c \
	src/util/gres_text.c \
	src/util/hosts.c \
	src/util/names.c \
	src/util/number.c \
	src/util/sort.c \
	src/util/text.c \
	src/util/util.h
