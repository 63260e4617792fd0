// SPDX-License-Identifier: BSD-3-Clause
/*
 * Prints the most frequent of some made-up words, more slowly than it need.
 * docs/profiling.md finds out why.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORDS 100000
#define BUCKETS 4096
#define LETTERS 3

struct entry {
	struct entry *next;
	char word[LETTERS + 1];
	int count;
};

static struct entry entries[WORDS], *buckets[BUCKETS];
static int entry_count;

static unsigned int hash(const char *word)
{
	unsigned int sum = 0;

	while (*word)
		sum = sum + *word++;
	return sum % BUCKETS;
}

static struct entry *find(struct entry *entry, const char *word)
{
	while (entry && strcmp(entry->word, word) != 0)
		entry = entry->next;
	return entry;
}

static __attribute__((noinline)) void count_word(const char *word)
{
	struct entry **bucket = &buckets[hash(word)];
	struct entry *entry = find(*bucket, word);

	if (!entry) {
		entry = &entries[entry_count++];
		memcpy(entry->word, word, sizeof(entry->word));
		entry->next = *bucket;
		*bucket = entry;
	}
	entry->count++;
}

static __attribute__((noinline)) void make_word(char *word)
{
	for (int i = 0; i < LETTERS; i++)
		word[i] = (char)('a' + random() % 26);
}

static int by_count(const void *first, const void *second)
{
	const struct entry *a = first, *b = second;

	return b->count - a->count;
}

int main(void)
{
	char word[LETTERS + 1] = "";

	for (int i = 0; i < WORDS; i++) {
		make_word(word);
		count_word(word);
	}
	qsort(entries, entry_count, sizeof(*entries), by_count);
	printf("%s %d\n", entries->word, entries->count);
	return 0;
}
