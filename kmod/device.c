// SPDX-License-Identifier: GPL-2.0
/* /dev/pmuctr: copying in and out, always with no lock held. */
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/nospec.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "access.h"
#include "context.h"
#include "device.h"
#include "energy.h"
#include "kernel/kernel.h"
#include "mappings.h"
#include "page.h"
#include "recording.h"
#include "registers.h"
#include "software.h"

/* Spares a large variable the kernel's automatic clearing. */
#if __has_attribute(__uninitialized__)
#define UNINITIALIZED __attribute__((__uninitialized__))
#else
#define UNINITIALIZED
#endif

#define MAX_LEDGER (2 * (PMUCTR_MAX_GROUPS + PMUCTR_MAX_GROUPED_EVENTS))

struct call {
	struct pmuctr_session *session;
	void __user *argument;
	size_t size; /* as the caller's header had it */
};

/* Every argument still has its first size, so a shorter one is no argument. */
static __always_inline int fetch(void *to, size_t size, const struct call *call)
{
	if (likely(call->size == size))
		return copy_from_user(to, call->argument, size) ? -EFAULT : 0;
	if (call->size < size)
		return -EINVAL;
	return copy_struct_from_user(to, size, call->argument, call->size);
}

#define give_field(call, type, field, value) \
	put_user(value, &((type __user *)(call)->argument)->field)

static noinline int ioctl_info(const struct call *call)
{
	struct pmuctr_info info = {
		.abi_version = PMUCTR_ABI_VERSION,
		.flags = pmuctr_privileges(),
		.vendor = pmuctr_pmu.vendor,
		.kind_count = pmuctr_kind_count(),
		.tick_hz = pmuctr_pmu.tick_constant ? pmuctr_pmu.tick_hz : 0,
	};

	if (call->size < sizeof(info))
		return -EINVAL;
	if (pmuctr_pmu.pairs)
		info.flags |= PMUCTR_INFO_PAIRS;
	if (pmuctr_pmu.fit)
		info.flags |= PMUCTR_INFO_FIT;
	if (pmuctr_leased())
		info.flags |= PMUCTR_INFO_LEASED;
	if (READ_ONCE(pmuctr_pmu.foreign))
		info.flags |= PMUCTR_INFO_FOREIGN;
	if (pmuctr_tells_fault_modes())
		info.flags |= PMUCTR_INFO_FAULT_MODES;
	memcpy(info.kinds, pmuctr_kinds, info.kind_count * sizeof(*info.kinds));

	if (copy_to_user(call->argument, &info, sizeof(info)) ||
	    clear_user(call->argument + sizeof(info),
		       call->size - sizeof(info)))
		return -EFAULT;
	return 0;
}

static noinline int ioctl_cpu_kind(const struct call *call)
{
	struct pmuctr_cpu_kind request;
	int kind, error = fetch(&request, sizeof(request), call);

	if (error)
		return error;
	kind = pmuctr_kind_of(request.cpu);
	if (kind < 0)
		return kind;
	return give_field(call, struct pmuctr_cpu_kind, kind, kind);
}

static noinline int ioctl_fit(const struct call *call)
{
	struct pmuctr_fit request;
	int error = fetch(&request, sizeof(request), call);

	if (error)
		return error;
	if (!pmuctr_pmu.fit)
		return -ENOTTY;
	if (request.reserved || request.kind >= pmuctr_kind_count())
		return -EINVAL;
	request.kind = array_index_nospec(request.kind, PMUCTR_MAX_KINDS);
	if (request.code & ~pmuctr_kinds[request.kind].code_mask)
		return -EINVAL;
	error = pmuctr_pmu.fit(request.kind, request.code, &request.counters);
	if (error)
		return error;
	return give_field(call, struct pmuctr_fit, counters, request.counters);
}

static noinline int ioctl_open(const struct call *call)
{
	struct pmuctr_open request;
	int error;

	error = fetch(&request, sizeof(request), call) ?:
			pmuctr_context_open(call->session, &request);
	if (error)
		return error;
	error = give_field(call, struct pmuctr_open, context, request.context);
	if (error)
		pmuctr_context_close(call->session, request.context);
	return error;
}

static noinline int ioctl_configure(const struct call *call)
{
	struct pmuctr_account *account = call->session->account;
	struct pmuctr_program program UNINITIALIZED;
	struct pmuctr_config request;
	int error = fetch(&request, sizeof(request), call);

	if (error)
		return error;
	request.taken = 0;
	error = pmuctr_program_build(&program, &request, account);
	if (!error)
		error = pmuctr_context_configure(call->session, &request,
						 &program);
	else
		request.refused = program.event_count;
	if (program.schedule)
		pmuctr_schedule_free(program.schedule, account);

	if ((error == -ENOSPC ||
	     (!error && request.flags & PMUCTR_CONFIG_GIVE_WAY)) &&
	    give_field(call, struct pmuctr_config, taken, request.taken))
		return -EFAULT;
	if (error == -ENODATA &&
	    give_field(call, struct pmuctr_config, refused, request.refused))
		return -EFAULT;
	return error;
}

static noinline int ioctl_pace(const struct call *call)
{
	struct pmuctr_pace request;

	return fetch(&request, sizeof(request), call) ?:
		       pmuctr_context_pace(call->session, &request);
}

static noinline int read_and_tell(const struct call *call,
				  const struct pmuctr_read *request,
				  struct pmuctr_reading *reading)
{
	struct pmuctr_counts counts = {};
	int error;

	if (reading->ledger_length) {
		reading->ledger = kvmalloc_array(reading->ledger_length,
						 sizeof(u64),
						 GFP_KERNEL_ACCOUNT);
		if (!reading->ledger)
			return -ENOMEM;
	}
	reading->counts = &counts;
	error = pmuctr_context_read(call->session, request->context, reading);
	if (!error && copy_to_user(u64_to_user_ptr(request->counts), &counts,
				   sizeof(counts)))
		error = -EFAULT;
	if (!reading->ledger)
		return error;
	if (!error &&
	    copy_to_user(u64_to_user_ptr(request->ledger), reading->ledger,
			 reading->ledger_length * sizeof(u64)))
		error = -EFAULT;
	kvfree(reading->ledger);
	return error;
}

static noinline int ioctl_read(const struct call *call, bool stop)
{
	struct pmuctr_reading reading = { .stop = stop };
	struct pmuctr_read request;
	int error = fetch(&request, sizeof(request), call);

	if (error)
		return error;
	if (request.reserved || (stop && request.task) ||
	    (request.ledger_length && !request.counts) ||
	    request.ledger_length > MAX_LEDGER)
		return -EINVAL;
	reading.task = request.task;
	reading.ledger_length = request.ledger_length;
	if (stop && !request.counts)
		return pmuctr_context_read(call->session, request.context,
					   &reading);
	return read_and_tell(call, &request, &reading);
}

/* Once it returns, the rings have all that was to be told. */
static int ioctl_stop(const struct call *call)
{
	struct pmuctr_recorder *recorder = pmuctr_recorder_of(call->session);
	int error = ioctl_read(call, true);

	if (unlikely(recorder))
		pmuctr_backlog_flush(recorder->backlog);
	return error;
}

static noinline int ioctl_recording(const struct call *call)
{
	struct pmuctr_recording request;
	int error;

	error = fetch(&request, sizeof(request), call) ?:
			pmuctr_recording_create(call->session, &request);
	if (!error && copy_to_user(call->argument, &request, sizeof(request)))
		return -EFAULT;
	return error;
}

static noinline int ioctl_close(const struct call *call)
{
	struct pmuctr_close request;
	int error = fetch(&request, sizeof(request), call);

	if (error)
		return error;
	if (request.reserved)
		return -EINVAL;
	return pmuctr_context_close(call->session, request.context);
}

static int give_registers(const struct call *call,
			  const struct pmuctr_registers *request,
			  const struct pmuctr_dump *dump)
{
	size_t size =
		min(request->count, dump->count) * sizeof(*dump->registers);

	if (copy_to_user(u64_to_user_ptr(request->registers), dump->registers,
			 size))
		return -EFAULT;
	return give_field(call, struct pmuctr_registers, count, dump->count);
}

static noinline int ioctl_registers(const struct call *call)
{
	struct pmuctr_registers request;
	struct pmuctr_dump *dump;
	int error = fetch(&request, sizeof(request), call);

	if (error)
		return error;
	if (!capable(CAP_SYS_ADMIN))
		return -EACCES;
	dump = kzalloc(sizeof(*dump), GFP_KERNEL);
	if (!dump)
		return -ENOMEM;
	error = pmuctr_registers_read(request.cpu, dump) ?:
			give_registers(call, &request, dump);
	kfree(dump);
	return error;
}

static noinline int ioctl_energy(const struct call *call)
{
	struct pmuctr_energy given, request = {};
	int error = fetch(&given, sizeof(given), call);
	bool tells;

	if (error)
		return error;
	tells = given.action == PMUCTR_ENERGY_DESCRIBE ||
		given.action == PMUCTR_ENERGY_READ;
	if (given.action > PMUCTR_ENERGY_RELEASE || given.reserved ||
	    (!tells && given.meter))
		return -EINVAL;
	request.action = given.action;
	request.meter = given.meter;
	error = pmuctr_energy_serve(&call->session->energy_holds, &request);
	if (error || !tells)
		return error;
	return copy_to_user(call->argument, &request, sizeof(request)) ?
		       -EFAULT :
		       0;
}

#define WITHOUT_SIZE(request) ((request) & ~IOCSIZE_MASK)

static long device_ioctl(struct file *file, unsigned int request,
			 unsigned long argument)
{
	struct call call = { file->private_data, (void __user *)argument,
			     _IOC_SIZE(request) };

	if (unlikely(call.session->mm != current->mm))
		return _IOC_TYPE(request) == PMUCTR_IOC_MAGIC ? -EPERM :
								-ENOTTY;

	switch (WITHOUT_SIZE(request)) {
	case WITHOUT_SIZE(PMUCTR_IOC_CONFIGURE):
		return ioctl_configure(&call);
	case WITHOUT_SIZE(PMUCTR_IOC_READ):
		return ioctl_read(&call, false);
	case WITHOUT_SIZE(PMUCTR_IOC_STOP):
		return ioctl_stop(&call);
	case WITHOUT_SIZE(PMUCTR_IOC_PACE):
		return ioctl_pace(&call);
	case WITHOUT_SIZE(PMUCTR_IOC_OPEN):
		return ioctl_open(&call);
	case WITHOUT_SIZE(PMUCTR_IOC_CLOSE):
		return ioctl_close(&call);
	case WITHOUT_SIZE(PMUCTR_IOC_INFO):
		return ioctl_info(&call);
	case WITHOUT_SIZE(PMUCTR_IOC_FIT):
		return ioctl_fit(&call);
	case WITHOUT_SIZE(PMUCTR_IOC_CPU_KIND):
		return ioctl_cpu_kind(&call);
	case WITHOUT_SIZE(PMUCTR_IOC_REGISTERS):
		return ioctl_registers(&call);
	case WITHOUT_SIZE(PMUCTR_IOC_RECORDING):
		return ioctl_recording(&call);
	case WITHOUT_SIZE(PMUCTR_IOC_ENERGY):
		return ioctl_energy(&call);
	default:
		return pmuctr_survey_ioctl(call.session, request,
					   call.argument);
	}
}

static int device_map(struct file *file, struct vm_area_struct *vma)
{
	return vma->vm_pgoff < PMUCTR_RING_PAGE ?
		       pmuctr_page_map(file, vma) :
		       pmuctr_recording_map(file, vma);
}

static int device_open(struct inode *inode, struct file *file)
{
	struct pmuctr_session *session = pmuctr_session_create();

	if (IS_ERR(session))
		return PTR_ERR(session);
	file->private_data = session;
	return nonseekable_open(inode, file);
}

static int device_flush(struct file *file, fl_owner_t owner)
{
	struct pmuctr_session *session = file->private_data;

	pmuctr_alarms_silence_for_exec();
	/* Not for a child's copy, which a vfork child closes in our memory. */
	if (session->process == task_tgid(current) || session->files == owner)
		pmuctr_session_mark_closed(session);
	return 0;
}

static int device_release(struct inode *inode, struct file *file)
{
	struct pmuctr_session *session = file->private_data;

	pmuctr_energy_release_all(&session->energy_holds);
	pmuctr_session_destroy(session);
	return 0;
}

static const struct file_operations device_operations = {
	.owner = THIS_MODULE,
	.open = device_open,
	.flush = device_flush,
	.release = device_release,
	.mmap = device_map,
	.poll = pmuctr_recording_poll,
	.unlocked_ioctl = device_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

/* Root's alone until udev gives it to a group. */
static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = KBUILD_MODNAME,
	.fops = &device_operations,
	.mode = 0660,
};

int pmuctr_device_init(void)
{
	return misc_register(&device);
}

void pmuctr_device_exit(void)
{
	misc_deregister(&device);
}
