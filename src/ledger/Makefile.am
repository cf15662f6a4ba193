# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/ledger/charge.c \
	src/ledger/charge.h \
	src/ledger/check.c \
	src/ledger/check.h \
	src/ledger/in_use.c \
	src/ledger/in_use.h \
	src/ledger/kinds.c \
	src/ledger/kinds.h \
	src/ledger/ledger.c \
	src/ledger/ledger.h \
	src/ledger/licence.c \
	src/ledger/licence.h \
	src/ledger/limit.c \
	src/ledger/limit.h \
	src/ledger/price.c \
	src/ledger/price.h \
	src/ledger/quote.c \
	src/ledger/quote.h \
	src/ledger/record.c \
	src/ledger/record.h \
	src/ledger/record_meter.c \
	src/ledger/record_meter.h \
	src/ledger/record_nodes.c \
	src/ledger/record_nodes.h \
	src/ledger/record_price.c \
	src/ledger/record_price.h \
	src/ledger/releases.c \
	src/ledger/releases.h \
	src/ledger/request.c \
	src/ledger/request.h \
	src/ledger/room.c \
	src/ledger/room.h \
	src/ledger/starts.c \
	src/ledger/starts.h \
	src/ledger/viewpoint.h
