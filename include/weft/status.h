/* How calls report failure. The library never prints, aborts or exits. */
#ifndef WEFT_STATUS_H
#define WEFT_STATUS_H

#ifdef __cplusplus
#define WEFT_API extern "C" __attribute__((visibility("default")))
#else
#define WEFT_API __attribute__((visibility("default")))
#endif

typedef enum weft_status {
    WEFT_OK,
    WEFT_INVALID,       /* a wrong argument, view or program */
    WEFT_OVER_LIMIT,    /* beyond a documented limit */
    WEFT_NO_MEMORY,     /* the host, the device or the workspace's cap ran out */
    WEFT_NO_DEVICE,     /* the GPU asked for is absent, or unusable in this process */
    WEFT_NO_COMPILER,   /* a GPU, but no NVRTC that suits its driver */
    WEFT_DEVICE_FAILED, /* the driver or the compiler reported a failure */
    WEFT_BAD_BUNDLE,    /* a bundle is unreadable, damaged or from another version */
    WEFT_NOT_IN_BUNDLE  /* a bundle has no kernel for this work or this GPU */
} weft_status;

/* Calls outside a pipeline take one of these last. It may be NULL, and only a failure writes it. */
typedef struct weft_error {
    weft_status status;
    char message[508];
} weft_error;

WEFT_API const char *weft_version(void);

#endif
