// SPDX-License-Identifier: GPL-2.0
#include "qemu/osdep.h"
#include "qemu/host-utils.h"
#include "pmu/lru.h"

#define GOLDEN_RATIO 0x9e3779b97f4a7c15ULL

void lru_init(struct lru *lru, unsigned int size, unsigned int ways)
{
	lru->sets = size / ways;
	lru->bucket_bits = ctz32(size) + 1;
	lru->ways = g_new0(struct way, size);
	lru->newest = g_new(struct way *, lru->sets);
	lru->buckets = g_new0(struct way *, 1 << lru->bucket_bits);
	for (unsigned int set = 0; set < lru->sets; set++) {
		struct way *ring = &lru->ways[set * ways];

		lru->newest[set] = ring;
		for (unsigned int i = 0; i < ways; i++) {
			ring[i].older = &ring[(i + 1) % ways];
			ring[i].older->newer = &ring[i];
		}
	}
}

static struct way **bucket_of(const struct lru *lru, uint64_t key)
{
	return &lru->buckets[key * GOLDEN_RATIO >> (64 - lru->bucket_bits)];
}

static struct way **newest_of(const struct lru *lru, uint64_t key)
{
	return &lru->newest[key & (lru->sets - 1)];
}

struct way *lru_find(const struct lru *lru, uint64_t key)
{
	struct way *way = *bucket_of(lru, key);

	while (way && way->key != key)
		way = way->next_in_bucket;
	return way;
}

/* In a ring, the oldest way comes just before the newest. */
static void make_oldest(struct way **newest, struct way *way)
{
	if (way == *newest) {
		*newest = way->older;
		return;
	}
	way->newer->older = way->older;
	way->older->newer = way->newer;
	way->older = *newest;
	way->newer = (*newest)->newer;
	way->newer->older = way;
	way->older->newer = way;
}

struct way *lru_use(struct lru *lru, uint64_t key)
{
	struct way **newest = newest_of(lru, key), *way;

	if ((*newest)->key == key)
		return *newest;
	way = lru_find(lru, key);
	if (way) {
		make_oldest(newest, way);
		*newest = way;
	}
	return way;
}

static void empty(struct lru *lru, struct way *way)
{
	struct way **link = bucket_of(lru, way->key);

	while (*link != way)
		link = &(*link)->next_in_bucket;
	*link = way->next_in_bucket;
	way->key = 0;
	way->dirty = false;
}

struct way *lru_victim(const struct lru *lru, uint64_t key)
{
	return (*newest_of(lru, key))->newer;
}

struct way *lru_add(struct lru *lru, uint64_t key)
{
	struct way *way = lru_victim(lru, key), **bucket = bucket_of(lru, key);

	if (way->key)
		empty(lru, way);
	way->key = key;
	way->next_in_bucket = *bucket;
	*bucket = way;
	*newest_of(lru, key) = way;
	return way;
}

void lru_remove(struct lru *lru, struct way *way)
{
	make_oldest(newest_of(lru, way->key), way);
	empty(lru, way);
}
