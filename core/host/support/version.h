// The release that the program and the library report.
#ifndef CORE_HOST_SUPPORT_VERSION_H
#define CORE_HOST_SUPPORT_VERSION_H

#define SPVPASS_VERSION "1.0.0"

#endif
