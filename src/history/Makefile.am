# SPDX-License-Identifier: GPL-2.0-or-later

libhistory_la_SOURCES += \
	src/history/history.c \
	src/history/history.h \
	src/history/lines.h \
	src/history/read.c \
	src/history/read.h \
	src/history/sacct.c \
	src/history/sacct.h \
	src/history/swf.c \
	src/history/swf.h \
	src/history/values.c \
	src/history/values.h
