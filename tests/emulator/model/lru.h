/* SPDX-License-Identifier: GPL-2.0 */
/* Sets of keys that forget the least recently used: caches, TLBs and the like. */
#ifndef PMU_LRU_H
#define PMU_LRU_H

struct way {
	uint64_t key; /* 0 if the way is empty */
	bool dirty;
	struct way *older, *newer; /* a ring for each set */
	struct way *next_in_bucket;
};

struct lru {
	unsigned int sets, bucket_bits;
	struct way *ways;
	struct way **newest; /* of each set */
	struct way **buckets;
};

/* Both numbers are powers of two. A key's low bits choose its set. */
void lru_init(struct lru *lru, unsigned int size, unsigned int ways);

/* These return NULL if @key is absent. Only lru_use() makes it the newest. */
struct way *lru_find(const struct lru *lru, uint64_t key);
struct way *lru_use(struct lru *lru, uint64_t key);

/* The way that lru_add() would take for @key. */
struct way *lru_victim(const struct lru *lru, uint64_t key);
struct way *lru_add(struct lru *lru, uint64_t key);
void lru_remove(struct lru *lru, struct way *way);

#endif
