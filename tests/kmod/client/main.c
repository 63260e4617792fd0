// SPDX-License-Identifier: GPL-2.0
/* A client of <linux/pmuctr_kernel.h>, which does jobs for the tests. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "client.h"

static const struct {
	const char *name;
	client_job *run;
} jobs[] = {
	{ "storm", job_storm },
	{ "ten", job_ten },
	{ "ten-masked", job_ten_masked },
	{ "nest", job_nest },
	{ "long", job_long },
	{ "sleep", job_sleep },
	{ "softirq", job_softirq },
	{ "unended", job_unended },
	{ "unpaired", job_unpaired },
	{ "names", job_names },
	{ "function", job_function },
	{ "recurse", job_recurse },
	{ "jump", job_jump },
	{ "open", job_open },
	{ "open-task", job_open_task },
	{ "open-named", job_open_named },
	{ "close", job_close },
	{ "read", job_read },
	{ "fetch", job_fetch },
	{ "difference", job_difference },
	{ "watch", job_watch },
	{ "doze", job_doze },
	{ "tally", job_tally },
#ifdef CONFIG_X86_64
	{ "nmis", job_nmis },
#endif
};

static long client_ioctl(struct file *file, unsigned int request,
			 unsigned long address)
{
	void __user *argument = (void __user *)address;
	struct client_call call;
	unsigned int i;

	if (copy_from_user(&call, argument, sizeof(call)))
		return -EFAULT;
	for (i = 0; i < ARRAY_SIZE(jobs); i++) {
		if (strncmp(jobs[i].name, call.job, sizeof(call.job)))
			continue;
		call.status = jobs[i].run(call.argument, call.result);
		return copy_to_user(argument, &call, sizeof(call)) ? -EFAULT :
								     0;
	}
	return -ENOTTY;
}

static const struct file_operations operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = client_ioctl,
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "pmuctr-client",
	.fops = &operations,
	.mode = 0666,
};

static int __init client_init(void)
{
	return misc_register(&device);
}

/* It leaves its set open, which is for pmuctr to deal with. */
static void __exit client_exit(void)
{
	s64 result[8];

	misc_deregister(&device);
#ifdef CONFIG_X86_64
	job_nmis(0, result);
#endif
	job_watch(0, result);
	job_storm(0, result);
}

module_init(client_init);
module_exit(client_exit);

MODULE_DESCRIPTION("Jobs for the tests of counting inside the kernel");
MODULE_LICENSE("GPL");
