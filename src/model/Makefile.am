# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/model/check.c \
	src/model/check.h \
	src/model/membership.c \
	src/model/membership.h \
	src/model/model.c \
	src/model/model.h \
	src/model/move.c \
	src/model/move.h \
	src/model/rates.c \
	src/model/rates.h \
	src/model/reach.c \
	src/model/reach.h \
	src/model/topology.c \
	src/model/topology.h
