"""The macro that builds a fuzz target."""

def fuzz_target(name, seeds, mutates_words = False, linkopts = []):
    """A test that runs each seed once, and <name>_fuzzer, which needs --config=libfuzzer.

    Args:
      name: The test's name, and with .c its source.
      seeds: Its folder under seeds/.
      mutates_words: Whether its inputs are modules, for the mutator of words and instructions.
      linkopts: Passed to both programs.
    """
    common = {
        "data": [":seeds", "//:stage"],
        "srcs": [name + ".c"],
    }
    native.cc_test(
        name = name,
        size = "small",
        args = [native.package_name() + "/" + seed for seed in native.glob(["seeds/%s/*" % seeds])],
        linkopts = linkopts,
        deps = [":replay", ":target"],
        **common
    )
    native.cc_binary(
        name = name + "_fuzzer",
        linkopts = linkopts + ["-fsanitize=fuzzer", "-rdynamic"],
        tags = ["manual"],
        deps = [":target"] + ([":mutator"] if mutates_words else []),
        **common
    )
