# GoogleTest and GoogleMock, with their main. They need the environment's newer C++ library.
cc_library(
    name = "gtest",
    testonly = True,
    hdrs = glob(["include/**/*.h"]),
    includes = ["include"],
    linkopts = [
        "{prefix}/lib/libgmock_main.so",
        "{prefix}/lib/libgmock.so",
        "{prefix}/lib/libgtest.so",
        "{prefix}/lib/libstdc++.so.6",
        "-Wl,-rpath,{prefix}/lib",
        "-pthread",
    ],
    visibility = ["//visibility:public"],
)
