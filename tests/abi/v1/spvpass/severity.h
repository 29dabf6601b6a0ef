// How serious a message is, whether a plugin sends it or an embedding program gets it.
#ifndef SPVPASS_SEVERITY_H
#define SPVPASS_SEVERITY_H

typedef enum spvp_severity { SPVP_ERROR, SPVP_WARNING, SPVP_NOTE } spvp_severity;

#endif
