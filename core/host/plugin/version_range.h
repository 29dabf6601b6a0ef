// Tests a plugin's version against what a pipeline asks for.
#ifndef CORE_HOST_PLUGIN_VERSION_RANGE_H
#define CORE_HOST_PLUGIN_VERSION_RANGE_H

typedef enum version_fit { VERSION_FITS, VERSION_DIFFERS, VERSION_RANGE_MALFORMED } version_fit;

// `range` is one or more comparisons such as ">=2.1, <3", which must all hold. A version alone
// asks for exactly that one.
version_fit version_in_range(const char* version, const char* range);

#endif
