// SPDX-License-Identifier: GPL-2.0
#include "player.h"

#include <assert.h>
#include <string.h>
#include <sys/param.h>

#include "driver.h"

/* Where the present group's time is in the ledger. Its counts follow. */
static unsigned int place(const struct player *player)
{
	return player->first[player->group] + player->group;
}

unsigned int player_size(const struct player *player)
{
	return player->first[player->group + 1] - player->first[player->group];
}

const struct pmuctr_event *player_event(const struct player *player,
					unsigned int index)
{
	return &player->events[player->first[player->group] + index];
}

uint64_t player_count(const struct player *player, unsigned int index)
{
	unsigned int at = place(player) + 1 + index;

	return player->ledger[at] - player->past[at];
}

static void take_turn(struct player *player, unsigned int turn)
{
	const struct pmuctr_rota *rota = &player->rota;
	uint64_t mean =
		MIN(player->ran / rota->run_divisor,
		    (player->ran - player->paced_at) / rota->interval_divisor);

	mean = MIN(MAX(mean, rota->shortest_ns), rota->longest_ns);
	player->turn = turn % rota->turn_count;
	player->group = player->turns[player->turn].group;
	player->turn_began = player->ran;
	player->turn_left =
		mean * player->turns[player->turn].weight / PMUCTR_MEAN_WEIGHT;
	memcpy(player->past, player->ledger, sizeof(player->past));
}

static void count(struct player *player, uint64_t ns)
{
	uint64_t *entry = &player->ledger[place(player)];

	player->ran += ns;
	*entry++ += ns;
	for (unsigned int i = 0; i < player_size(player); i++) {
		const struct pmuctr_event *event = player_event(player, i);

		if (player->gives_way && fake.taken >> event->counter & 1)
			entry[player->length + i] += ns;
		else
			entry[i] += ns * (fake.rate   ? fake.rate(event) :
					  event->code ?:
							1);
	}
}

static void run_one_round(struct player *player, uint64_t ns)
{
	unsigned int groups = player->rota.group_count;

	assert(ns % groups == 0);
	for (unsigned int i = 0; i < groups; i++) {
		count(player, ns / groups);
		take_turn(player, player->turn + 1);
	}
}

void player_run(struct player *player, uint64_t ns)
{
	if (player->held || player->rota.group_count == 1) {
		count(player, ns);
	} else if (fake.even_turns) {
		run_one_round(player, ns);
	} else {
		while (ns >= player->turn_left) {
			ns -= player->turn_left;
			count(player, player->turn_left);
			take_turn(player, player->turn + 1);
		}
		count(player, ns);
		player->turn_left -= ns;
	}
}

/* A turn that has grown is cut short, as in kmod/turns.c. */
void player_pace(struct player *player, bool hold)
{
	player->held = hold;
	player->paced_at = player->ran;
	player->turn_left =
		MIN(player->turn_left, 2ULL * player->rota.shortest_ns);
}

static bool load_rota(struct player *player, const struct pmuctr_rota *rota)
{
	const struct pmuctr_turn *turns = (void *)(uintptr_t)rota->turns;
	const uint8_t *sizes = (void *)(uintptr_t)rota->sizes;

	if (!rota->group_count || !rota->turn_count ||
	    rota->turn_count > PMUCTR_MAX_TURNS ||
	    rota->shortest_ns < PMUCTR_SHORTEST_TURN_NS ||
	    rota->longest_ns < rota->shortest_ns || !rota->run_divisor ||
	    !rota->interval_divisor)
		return false;
	assert(rota->group_count <= PLAYER_GROUPS);
	player->rota = *rota;
	for (unsigned int i = 0; i < rota->group_count; i++)
		player->first[i + 1] = player->first[i] + sizes[i];
	for (unsigned int i = 0; i < rota->turn_count; i++) {
		if (turns[i].group >= rota->group_count || !turns[i].weight)
			return false;
		player->turns[i] = turns[i];
	}
	take_turn(player, 0);
	return true;
}

static bool load_group(struct player *player, unsigned int group,
		       const struct pmuctr_config *config, uint64_t unused)
{
	const struct pmuctr_event *events = (void *)(uintptr_t)config->events;

	for (unsigned int i = player->first[group];
	     i < player->first[group + 1]; i++) {
		uint64_t counter = events[i].flags & PMUCTR_EVENT_CLOCK ?
					   0 :
					   1ULL << events[i].counter;

		if ((counter & ~unused) ||
		    (events[i].period && (config->rota || !config->signal)))
			return false;
		unused &= ~counter;
		player->counters |= counter;
		player->events[i] = events[i];
	}
	return true;
}

bool player_load(struct player *player, const struct pmuctr_config *config,
		 uint64_t counters)
{
	assert(config->event_count <= PLAYER_EVENTS);
	*player = (struct player){
		.rota.group_count = 1,
		.first[1] = config->event_count,
		.gives_way = config->flags & PMUCTR_CONFIG_GIVE_WAY,
	};
	if (config->rota ? !load_rota(player, (void *)(uintptr_t)config->rota) :
			   player->gives_way)
		return false;
	if (player->first[player->rota.group_count] != config->event_count)
		return false;
	player->length = player->rota.group_count + config->event_count;
	for (unsigned int i = 0; i < player->rota.group_count; i++)
		if (!load_group(player, i, config, counters))
			return false;
	return true;
}
