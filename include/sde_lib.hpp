/* SPDX-License-Identifier: BSD-3-Clause */
/* PAPI's C++ classes over sde_lib.h. Events outlive the objects. */
#ifndef PAPI_SDE_LIB_HPP
#define PAPI_SDE_LIB_HPP

#include <exception>

#include "sde_lib.h"

namespace papi_sde
{
class PapiSde {
    public:
	class CreatedCounter {
	    public:
		CreatedCounter(papi_handle_t library, const char *name,
			       int mode)
		{
			require(papi_sde_create_counter(library, name, mode,
							&handle));
		}
		template <typename T> int increment(const T &amount)
		{
			return papi_sde_inc_counter(
				handle, static_cast<long long>(amount));
		}
		int reset()
		{
			return papi_sde_reset_counter(handle);
		}

	    private:
		void *handle = nullptr;
	};

	class Recorder {
	    public:
		Recorder(papi_handle_t library, const char *name, size_t size,
			 int (*compare)(const void *, const void *))
		{
			require(papi_sde_create_recorder(library, name, size,
							 compare, &handle));
		}
		template <typename T> int record(const T &value)
		{
			return papi_sde_record(handle, sizeof(T), &value);
		}
		int reset()
		{
			return papi_sde_reset_recorder(handle);
		}

	    private:
		void *handle = nullptr;
	};

	class CountingSet {
	    public:
		CountingSet(papi_handle_t library, const char *name)
		{
			require(papi_sde_create_counting_set(library, name,
							     &handle));
		}
		template <typename T>
		int insert(size_t key_size, const T &element, uint32_t type_id)
		{
			return papi_sde_counting_set_insert(
				handle, sizeof(T), key_size, &element, type_id);
		}
		template <typename T>
		int insert(const T &element, uint32_t type_id)
		{
			return insert(sizeof(T), element, type_id);
		}
		template <typename T>
		int remove(size_t key_size, const T &element, uint32_t type_id)
		{
			return papi_sde_counting_set_remove(handle, key_size,
							    &element, type_id);
		}

	    private:
		void *handle = nullptr;
	};

	PapiSde(const char *name)
		: library(papi_sde_init(name))
	{
	}
	template <typename T>
	int register_counter(const char *name, int mode, T &variable)
	{
		return papi_sde_register_counter(library, name, mode,
						 type_of(&variable), &variable);
	}
	template <typename P>
	int register_counter_cb(const char *name, int mode,
				long long (*callback)(P *), P &argument)
	{
		return papi_sde_register_counter_cb(
			library, name, mode, PAPI_SDE_long_long,
			reinterpret_cast<papi_sde_fptr_t>(callback), &argument);
	}
	int unregister_counter(const char *name)
	{
		return papi_sde_unregister_counter(library, name);
	}
	int describe_counter(const char *name, const char *description)
	{
		return papi_sde_describe_counter(library, name, description);
	}
	int add_counter_to_group(const char *name, const char *group,
				 uint32_t operation)
	{
		return papi_sde_add_counter_to_group(library, name, group,
						     operation);
	}

	/* Each of these gives an object to delete, or nullptr. */
	CreatedCounter *create_counter(const char *name, int mode)
	{
		return create<CreatedCounter>(name, mode);
	}
	Recorder *create_recorder(const char *name, size_t size,
				  int (*compare)(const void *, const void *))
	{
		return create<Recorder>(name, size, compare);
	}
	CountingSet *create_counting_set(const char *name)
	{
		return create<CountingSet>(name);
	}

    private:
	papi_handle_t library;

	static void require(int result)
	{
		if (result != SDE_OK)
			throw std::exception();
	}
	template <typename T, typename... Arguments>
	T *create(Arguments... arguments)
	{
		try {
			return new T(library, arguments...);
		} catch (const std::exception &) {
			return nullptr;
		}
	}
	static int type_of(long long *)
	{
		return PAPI_SDE_long_long;
	}
	static int type_of(int *)
	{
		return PAPI_SDE_int;
	}
	static int type_of(double *)
	{
		return PAPI_SDE_double;
	}
	static int type_of(float *)
	{
		return PAPI_SDE_float;
	}
};

template <typename T>
PapiSde::CreatedCounter &operator+=(PapiSde::CreatedCounter &counter, T amount)
{
	counter.increment(amount);
	return counter;
}

inline PapiSde::CreatedCounter &operator++(PapiSde::CreatedCounter &counter)
{
	return counter += 1;
}

inline PapiSde::CreatedCounter &operator--(PapiSde::CreatedCounter &counter)
{
	return counter += -1;
}
}

#endif
