# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/power/internal.h \
	src/power/meter.c \
	src/power/meter_node.c \
	src/power/outside.c \
	src/power/overdraw.c \
	src/power/power.h \
	src/power/readings.c \
	src/power/sensor.c \
	src/power/shed.c
