# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/model/invariants.c \
	src/model/membership.c \
	src/model/model.c \
	src/model/model.h \
	src/model/move.c \
	src/model/rates.c \
	src/model/reach.c \
	src/model/topology.c
