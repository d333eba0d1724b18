/* A stand-in for the kernel driver, to be preloaded. It answers just enough for AMD's real runtime to list the GPUs
 * that sysfs describes. Nothing can run on them. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <drm/amdgpu_drm.h>
#include <errno.h>
#include <linux/kfd_ioctl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define GIB (1ULL << 30)
#define NANOSECONDS 1000000000ULL

/* False past the last node. A CPU has the id 0. */
static int read_gpu_id(int node, uint32_t *id)
{
    char path[80];
    snprintf(path, sizeof path, "/sys/devices/virtual/kfd/kfd/topology/nodes/%d/gpu_id", node);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    int found = fscanf(file, "%u", id) == 1;
    fclose(file);
    return found;
}

static void list_address_ranges(struct kfd_ioctl_get_process_apertures_new_args *request)
{
    struct kfd_process_device_apertures *ranges = (void *)request->kfd_process_device_apertures_ptr;
    const uint64_t lds = 1ULL << 48, scratch = 2ULL << 48;
    uint32_t count = 0, id;
    for (int node = 0; count < request->num_of_nodes && read_gpu_id(node, &id); node++) {
        if (id == 0)
            continue;
        ranges[count++] = (struct kfd_process_device_apertures){
            .gpu_id = id,
            .gpuvm_base = 0x10000, .gpuvm_limit = (1ULL << 47) - 1,
            .lds_base = lds, .lds_limit = lds + 4 * GIB - 1,
            .scratch_base = scratch, .scratch_limit = scratch + 4 * GIB - 1,
        };
    }
    request->num_of_nodes = count;
}

static void read_clocks(struct kfd_ioctl_get_clock_counters_args *clocks)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    clocks->system_clock_freq = NANOSECONDS;
    clocks->system_clock_counter = now.tv_sec * NANOSECONDS + now.tv_nsec;
    clocks->gpu_clock_counter = clocks->cpu_clock_counter = clocks->system_clock_counter;
}

#define AS(name) ((struct kfd_ioctl_##name##_args *)data)

/* Only the number of a request is compared: its size differs between versions of the header. */
static int answer(unsigned number, void *data)
{
    static uint32_t last_handle, last_event;
    switch (number) {
    case _IOC_NR(AMDKFD_IOC_GET_VERSION):
        *AS(get_version) = (struct kfd_ioctl_get_version_args){.major_version = 1, .minor_version = 14};
        break;
    case _IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW):
        list_address_ranges(data);
        break;
    case _IOC_NR(AMDKFD_IOC_GET_CLOCK_COUNTERS):
        read_clocks(data);
        break;
    case _IOC_NR(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU):
        AS(alloc_memory_of_gpu)->handle = ++last_handle;
        AS(alloc_memory_of_gpu)->mmap_offset = 0;
        break;
    case _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU):
    case _IOC_NR(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU):
        AS(map_memory_to_gpu)->n_success = AS(map_memory_to_gpu)->n_devices;
        break;
    case _IOC_NR(AMDKFD_IOC_CREATE_EVENT):
        AS(create_event)->event_id = AS(create_event)->event_slot_index = ++last_event;
        break;
    case _IOC_NR(AMDKFD_IOC_WAIT_EVENTS):
        usleep(1000);
        AS(wait_events)->wait_result = KFD_IOC_WAIT_RESULT_TIMEOUT;
        break;
    case _IOC_NR(AMDKFD_IOC_SET_XNACK_MODE):
        AS(set_xnack_mode)->xnack_enabled = 0;
        break;
    case _IOC_NR(AMDKFD_IOC_CREATE_QUEUE):
        errno = ENOSYS;
        return -1;
    }
    return 0;
}

int ioctl(int fd, unsigned long request, ...)
{
    va_list rest;
    va_start(rest, request);
    void *data = va_arg(rest, void *);
    va_end(rest);
    if (_IOC_TYPE(request) == AMDKFD_IOCTL_BASE)
        return answer(_IOC_NR(request), data);
    int (*real)(int, unsigned long, ...) = dlsym(RTLD_NEXT, "ioctl");
    return real(fd, request, data);
}

/* libdrm_amdgpu. A device's handle is its file descriptor plus one, so that it is never null. */

int amdgpu_device_initialize(int fd, uint32_t *major, uint32_t *minor, intptr_t *handle)
{
    *major = 3;
    *minor = 57;
    *handle = dup(fd) + 1;
    return 0;
}

int amdgpu_device_get_fd(intptr_t handle) { return handle - 1; }
int amdgpu_device_deinitialize(intptr_t handle) { return 0; }
int amdgpu_query_gpu_info(intptr_t handle, void *info) { return 0; }
const char *amdgpu_get_marketing_name(intptr_t handle) { return "Pretend Radeon"; }

int amdgpu_query_info(intptr_t handle, unsigned kind, unsigned size, void *info)
{
    memset(info, 0, size);
    if (kind == AMDGPU_INFO_DEV_INFO)
        ((struct drm_amdgpu_info_device *)info)->gpu_counter_freq = 100000;
    return 0;
}
