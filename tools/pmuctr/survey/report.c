// SPDX-License-Identifier: BSD-3-Clause
/* A survey as a table, as JSON or as CSV. pmuctr-stat(1) specifies the last two. */
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "common/events.h"
#include "common/output.h"
#include "pmuctr/stat/report.h"
#include "pmuctr/survey/survey.h"

#define COLUMNS \
	"cpu,kind,name,state,executions,interruptions,event,quality,total,mean,least,most,probe_cost"

const char *survey_warning(const struct survey *survey)
{
	unsigned int status = survey->results.status;

	if (status & PMUCTR_SURVEY_REVOKED)
		return "perf_event, KVM or a writer of MSRs took the counters away";
	if (status & PMUCTR_SURVEY_MISSED_CPU)
		return "a CPU could not count, or had no memory for the sums";
	if (status & PMUCTR_SURVEY_MISSED_NAMES)
		return "regions of more than 256 names ran, and the last to come are left out";
	for (int c = 0; c < survey->column_count; c++)
		if (survey->columns[c].incomplete)
			return "some executions ran on cores that lack an event; choose CPUs with -C";
	return NULL;
}

static enum quality quality_of(const struct survey *survey, int column)
{
	return survey->columns[column].incomplete ||
			       survey->results.status &
				       (PMUCTR_SURVEY_REVOKED |
					PMUCTR_SURVEY_MISSED_CPU) ?
		       INCOMPLETE :
		       EXACT;
}

static const char *kind_of(const struct finding *finding)
{
	return finding->is_function ? "function" : "region";
}

static bool never_ran(const struct finding *finding)
{
	return !finding->unmeasured && !finding->undisturbed.executions &&
	       !finding->disturbed.executions;
}

static bool has_unmeasured(const struct survey *survey)
{
	for (int i = 0; i < survey->finding_count; i++)
		if (survey->findings[i].unmeasured)
			return true;
	return false;
}

static double mean(const struct pmuctr_survey_sums *sums, int column)
{
	return (double)sums->total[column] / (double)sums->executions;
}

static void write_count(const struct survey *survey, FILE *out, int width,
			long long count)
{
	char text[32];

	format_count(survey->request, text, count);
	fprintf(out, "%*s", width, text);
}

static void write_title(const struct survey *survey, FILE *out,
			const struct finding *finding, long long executions,
			const char *state)
{
	write_plain(out, finding->name);
	if (finding->is_function)
		fputs("()", out);
	if (finding->cpu >= 0)
		fprintf(out, " on CPU %d", finding->cpu);
	fputs(": ", out);
	write_count(survey, out, 0, executions);
	fprintf(out, " %s", state);
}

static void write_table_sums(const struct survey *survey, FILE *out,
			     const struct finding *finding,
			     const struct pmuctr_survey_sums *sums)
{
	if (!sums->executions)
		return;
	write_title(survey, out, finding, (long long)sums->executions,
		    sums->interruptions ? "disturbed, " : "undisturbed\n");
	if (sums->interruptions) {
		write_count(survey, out, 0, (long long)sums->interruptions);
		fputs(sums->interruptions > 1 ? " interruptions\n" :
						" interruption\n",
		      out);
	}
	for (int c = 0; c < survey->column_count; c++) {
		write_count(survey, out, 18, sums->total[c]);
		fprintf(out, " %13.1f ", mean(sums, c));
		write_count(survey, out, 13, sums->least[c]);
		fputc(' ', out);
		write_count(survey, out, 13, sums->most[c]);
		fputs("  ", out);
		write_plain(out, survey->columns[c].event->name);
		fputs(quality_of(survey, c) == EXACT ? "\n" : "  incomplete\n",
		      out);
	}
}

static void write_costs(const struct survey *survey, FILE *out,
			const char *lead, const __s64 *costs)
{
	fputs(lead, out);
	for (int c = 0; c < survey->column_count; c++) {
		fputs(c ? ", " : " ", out);
		write_count(survey, out, 0, costs[c]);
		fputc(' ', out);
		write_plain(out, survey->columns[c].event->name);
	}
	fputs(".\n", out);
}

static void write_notes(const struct survey *survey, FILE *out)
{
	char *failure = describe_failure(&survey->outcome);
	const char *warning = survey_warning(survey);

	write_costs(survey, out, "Taken off each execution, for its measuring:",
		    survey->results.region_cost);
	if (survey->request->function_count)
		write_costs(
			survey, out,
			"Left in each call of a function, for its probes: about",
			survey->results.probe_cost);
	if (has_unmeasured(survey))
		fputs("An execution is unmeasured if it had not ended, could not be followed, or held a\n"
		      "begin or an end without its partner.\n",
		      out);
	for (int i = 0; i < survey->plan.event_count; i++) {
		if (!survey->plan.events[i].reason ||
		    survey->plan.events[i].hidden)
			continue;
		write_plain(out, survey->plan.events[i].name);
		fputs(" is not supported: ", out);
		write_plain(out, survey->plan.events[i].reason);
		fputc('\n', out);
	}
	if (warning)
		fprintf(out, "Counts are incomplete: %s\n", warning);
	if (failure)
		fprintf(out, "%c%s\n", toupper(*failure), failure + 1);
	free(failure);
}

static void write_table(const struct survey *survey, FILE *out)
{
	fprintf(out, "\nCounts in the kernel, for %.6f seconds:\n\n",
		survey->elapsed);
	if (survey->finding_count)
		fprintf(out, "%18s %13s %13s %13s\n", "total", "mean", "least",
			"most");
	else
		fputs("No region ran. pmuctr_kernel(9) says how to put one into the code.\n",
		      out);
	for (int i = 0; i < survey->finding_count; i++) {
		struct finding finding = survey->findings[i];

		write_table_sums(survey, out, &finding, &finding.undisturbed);
		write_table_sums(survey, out, &finding, &finding.disturbed);
		finding.cpu = -1;
		if (finding.unmeasured)
			write_title(survey, out, &finding, finding.unmeasured,
				    "unmeasured\n");
		else if (never_ran(&finding))
			write_title(survey, out, &finding, 0, "executions\n");
	}
	fputc('\n', out);
	write_notes(survey, out);
	fputc('\n', out);
}

static void write_json_sums(const struct survey *survey, struct pc_json *json,
			    const char *state,
			    const struct pmuctr_survey_sums *sums)
{
	pc_json_open(json, state, '{');
	pc_json_value(json, "executions", "%llu", sums->executions);
	pc_json_value(json, "interruptions", "%llu", sums->interruptions);
	pc_json_open(json, "events", '[');
	for (int c = 0; sums->executions && c < survey->column_count; c++) {
		pc_json_open(json, NULL, '{');
		pc_json_string(json, "name", survey->columns[c].event->name);
		pc_json_value(json, "total", "%lld", sums->total[c]);
		pc_json_value(json, "least", "%lld", sums->least[c]);
		pc_json_value(json, "most", "%lld", sums->most[c]);
		pc_json_close(json, '}');
	}
	pc_json_close(json, ']');
	pc_json_close(json, '}');
}

static void write_json_events(const struct survey *survey, struct pc_json *json)
{
	const struct pmuctr_survey_stop *results = &survey->results;
	int c = 0;

	pc_json_open(json, "events", '[');
	for (int i = 0; i < survey->plan.event_count; i++) {
		const struct planned_event *event = &survey->plan.events[i];

		if (event->hidden)
			continue;
		pc_json_open(json, NULL, '{');
		pc_json_string(json, "name", event->name);
		pc_json_string(json, "quality",
			       quality_name(event->reason ?
						    NOT_SUPPORTED :
						    quality_of(survey, c)));
		if (event->reason) {
			pc_json_string(json, "reason", event->reason);
		} else {
			pc_json_value(json, "region_cost", "%lld",
				      results->region_cost[c]);
			if (survey->request->function_count)
				pc_json_value(json, "probe_cost", "%lld",
					      results->probe_cost[c]);
			c++;
		}
		pc_json_close(json, '}');
	}
	pc_json_close(json, ']');
}

static void write_json(const struct survey *survey, FILE *out)
{
	const char *warning = survey_warning(survey);
	struct pc_json json = { .out = out };

	pc_json_open(&json, NULL, '{');
	write_json_command(&json, survey->request);
	pc_json_value(&json, "elapsed", "%.9f", survey->elapsed);
	write_json_outcome(&json, &survey->outcome);
	if (warning)
		pc_json_string(&json, "warning", warning);
	write_json_events(survey, &json);
	pc_json_open(&json, "kernel_regions", '[');
	for (int i = 0; i < survey->finding_count; i++) {
		const struct finding *finding = &survey->findings[i];

		pc_json_open(&json, NULL, '{');
		pc_json_string(&json, "name", finding->name);
		pc_json_string(&json, "kind", kind_of(finding));
		if (finding->cpu >= 0)
			pc_json_value(&json, "cpu", "%d", finding->cpu);
		pc_json_value(&json, "unmeasured", "%lld", finding->unmeasured);
		write_json_sums(survey, &json, "undisturbed",
				&finding->undisturbed);
		write_json_sums(survey, &json, "disturbed",
				&finding->disturbed);
		pc_json_close(&json, '}');
	}
	pc_json_close(&json, ']');
	pc_json_close(&json, '}');
}

static void begin_csv_line(FILE *out, const struct finding *finding, int cpu,
			   const char *state)
{
	if (cpu >= 0)
		fprintf(out, "%d", cpu);
	fprintf(out, ",%s,", kind_of(finding));
	write_csv(out, finding->name);
	fprintf(out, ",%s,", state);
}

static void write_csv_sums(const struct survey *survey, FILE *out,
			   const struct finding *finding, const char *state,
			   const struct pmuctr_survey_sums *sums)
{
	for (int c = 0; sums->executions && c < survey->column_count; c++) {
		begin_csv_line(out, finding, finding->cpu, state);
		fprintf(out, "%llu,%llu,", sums->executions,
			sums->interruptions);
		write_csv(out, survey->columns[c].event->name);
		fprintf(out, ",%s,%lld,%.3f,%lld,%lld,",
			quality_name(quality_of(survey, c)), sums->total[c],
			mean(sums, c), sums->least[c], sums->most[c]);
		if (finding->is_function)
			fprintf(out, "%lld", survey->results.probe_cost[c]);
		fputc('\n', out);
	}
	for (int i = 0; sums->executions && i < survey->plan.event_count; i++) {
		const struct planned_event *event = &survey->plan.events[i];

		if (event->hidden || !event->reason)
			continue;
		begin_csv_line(out, finding, finding->cpu, state);
		fprintf(out, "%llu,%llu,", sums->executions,
			sums->interruptions);
		write_csv(out, event->name);
		fprintf(out, ",%s,,,,,\n", quality_name(NOT_SUPPORTED));
	}
}

static void write_csv_lines(const struct survey *survey, FILE *out)
{
	fputs(COLUMNS "\n", out);
	for (int i = 0; i < survey->finding_count; i++) {
		const struct finding *finding = &survey->findings[i];

		write_csv_sums(survey, out, finding, "undisturbed",
			       &finding->undisturbed);
		write_csv_sums(survey, out, finding, "disturbed",
			       &finding->disturbed);
		if (!finding->unmeasured && !never_ran(finding))
			continue;
		begin_csv_line(out, finding, -1,
			       finding->unmeasured ? "unmeasured" :
						     "undisturbed");
		fprintf(out, "%lld,,,,,,,,\n", finding->unmeasured);
	}
}

void write_survey(const struct survey *survey, FILE *out)
{
	if (survey->request->format == JSON)
		write_json(survey, out);
	else if (survey->request->format == CSV)
		write_csv_lines(survey, out);
	else
		write_table(survey, out);
}
