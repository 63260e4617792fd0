/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The commands' one private header: all that they may use of the library beyond
 * the public ones. They link the static library for it. Nothing here shows the
 * inside of an event set or a component.
 */
#pragma once

#include "base/json.h"
#include "base/real.h"
#include "base/text.h"
#include "cpu/follow.h"
#include "driver/driver.h"
#include "events/catalog.h"
#include "metrics/metrics.h"
#include "sde/sde.h"
#include "system/sysfs.h"
#include "system/system.h"
