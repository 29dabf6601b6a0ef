// Keeps the verifier's time out of the time limit of an outside command that runs spvpass. Each
// such spvpass appends to a log, which an environment variable names, and the one that waits reads
// it.
#ifndef CORE_CLI_SYSTEM_VERIFIER_TIME_H
#define CORE_CLI_SYSTEM_VERIFIER_TIME_H

#define VERIFIER_TIME_VARIABLE "SPVPASS_VERIFIER_LOG"

// These enclose one comparison. The second takes the result of the first, and returns the CPU
// seconds between them.
double verifier_time_begin(void);
double verifier_time_end(double start);

// The seconds that the log at this path excuses.
double verifier_time_read(const char* path);

#endif
