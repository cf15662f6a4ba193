# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/ledger/invariants.c \
	src/ledger/ledger.c \
	src/ledger/ledger.h \
	src/ledger/limit.c \
	src/ledger/releases.c \
	src/ledger/room.c \
	src/ledger/starts.c
