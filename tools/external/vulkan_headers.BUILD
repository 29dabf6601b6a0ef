# Declarations only. What uses them finds Vulkan's functions at run time.
cc_library(
    name = "vulkan_headers",
    hdrs = glob([
        "include/vk_video/*.h",
        "include/vulkan/*.h",
    ]),
    defines = ["VK_NO_PROTOTYPES"],
    includes = ["include"],
    visibility = ["//visibility:public"],
)
