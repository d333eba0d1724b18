/* A stand-in for WSL's libdxcore. Its adapters are the "vendor:device" lines of the file beside it.
 * The layouts are those of d3dkmthk.h. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

enum { INVALID = (int)0xC000000D, FIRST_HANDLE = 0x40000000, DEVICE_IDS = 31 };

struct adapter { uint32_t handle, luid_low; int32_t luid_high; uint32_t sources, flag; };
struct enumeration { uint32_t count; struct adapter *adapters; };
struct query { uint32_t handle, type; uint32_t *data; uint32_t size; };

static uint32_t ids[8][2];

static uint32_t load(void)
{
    Dl_info self;
    char path[4096];
    uint32_t count = 0;

    dladdr((void *)ids, &self);
    snprintf(path, sizeof path, "%s.adapters", self.dli_fname);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    while (count < 8 && fscanf(file, "%x:%x", &ids[count][0], &ids[count][1]) == 2)
        count++;
    fclose(file);
    return count;
}

int D3DKMTEnumAdapters2(struct enumeration *request)
{
    uint32_t count = load();

    if (request->adapters && request->count < count)
        return INVALID;
    for (uint32_t n = 0; request->adapters && n < count; n++)
        request->adapters[n] = (struct adapter){.handle = FIRST_HANDLE + n};
    request->count = count;
    return 0;
}

int D3DKMTQueryAdapterInfo(struct query *request)
{
    uint32_t n = request->handle - FIRST_HANDLE;

    if (n >= load() || request->type != DEVICE_IDS || request->size != 7 * sizeof(uint32_t))
        return INVALID;
    request->data[1] = ids[n][0];
    request->data[2] = ids[n][1];
    return 0;
}

int D3DKMTCloseAdapter(uint32_t *handle)
{
    return *handle - FIRST_HANDLE < load() ? 0 : INVALID;
}
