// SPDX-License-Identifier: GPL-2.0
/* Error texts, the last error and the debug levels. */
#include <kselftest_harness.h>
#include <papi.h>
#include <pmuctr.h>
#include <pthread.h>
#include <sys/mman.h>

static int capture_stderr(void)
{
	int file = memfd_create("stderr", 0);

	dup2(file, STDERR_FILENO);
	return file;
}

static const char *captured(int file)
{
	static char text[4096];
	ssize_t length = pread(file, text, sizeof(text) - 1, 0);

	text[length < 0 ? 0 : length] = '\0';
	return text;
}

TEST(each_code_has_its_own_text)
{
	for (int a = 0; a < PAPI_NUM_ERRORS; a++) {
		ASSERT_NE(NULL, PAPI_strerror(-a));
		for (int b = 0; b < a; b++)
			EXPECT_STRNE(PAPI_strerror(-a), PAPI_strerror(-b));
	}
	EXPECT_EQ(NULL, PAPI_strerror(1));
	EXPECT_EQ(NULL, PAPI_strerror(-PAPI_NUM_ERRORS));
	EXPECT_EQ(NULL, PAPI_strerror(INT_MIN));
}

TEST(perror_gives_the_prefix_the_text_and_the_reason)
{
	int file = capture_stderr();

	PAPI_get_dmem_info(NULL);
	PAPI_perror("first");
	PAPI_set_debug(7);
	PAPI_perror(NULL);
	EXPECT_STREQ(
		"first: Invalid argument\n"
		"Invalid argument: 7 is no debug level; use PAPI_QUIET, PAPI_VERB_ECONT or PAPI_VERB_ESTOP\n",
		captured(file));
}

static void *fail_with_a_reason(void *matched)
{
	PAPI_set_debug(8);
	*(bool *)matched = !strncmp(pmuctr_last_error(), "8 is no", 7);
	return NULL;
}

TEST(each_thread_has_its_last_error)
{
	pthread_t thread;
	bool matched;

	EXPECT_STREQ("No error", pmuctr_last_error());
	PAPI_set_debug(7);
	pthread_create(&thread, NULL, fail_with_a_reason, &matched);
	pthread_join(thread, NULL);
	EXPECT_TRUE(matched);
	EXPECT_EQ(0, strncmp(pmuctr_last_error(), "7 is no", 7));
}

TEST(only_a_verbose_level_prints)
{
	int file = capture_stderr();

	PAPI_get_dmem_info(NULL);
	ASSERT_EQ(PAPI_OK, PAPI_set_debug(PAPI_VERB_ECONT));
	EXPECT_EQ(PAPI_EINVAL, PAPI_get_dmem_info(NULL));
	EXPECT_STREQ("PAPI error: Invalid argument\n", captured(file));
}

TEST(the_stopping_level_exits)
{
	int status;

	if (!fork()) {
		capture_stderr();
		PAPI_set_debug(PAPI_VERB_ESTOP);
		PAPI_get_hardware_info();
		_exit(0);
	}
	wait(&status);
	EXPECT_EQ(-PAPI_ENOINIT, WEXITSTATUS(status));
}

static int handled[2], handler_calls;

static int failing_handler(int code)
{
	handled[handler_calls++ % 2] = code;
	return PAPI_get_dmem_info(NULL);
}

TEST(a_handler_sees_each_error_once_and_may_fail_itself)
{
	PAPI_option_t option = { .debug = { PAPI_VERB_ESTOP,
					    failing_handler } };

	ASSERT_EQ(PAPI_OK, PAPI_set_opt(PAPI_DEBUG, &option));
	EXPECT_EQ(NULL, PAPI_get_hardware_info());
	EXPECT_EQ(PAPI_EINVAL, PAPI_set_debug(-1));
	ASSERT_EQ(2, handler_calls);
	EXPECT_EQ(PAPI_ENOINIT, handled[0]);
	EXPECT_EQ(PAPI_EINVAL, handled[1]);
}

TEST_HARNESS_MAIN
