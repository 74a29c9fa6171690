// Signals that ask the program to end are noted, and acted on where it is safe.
#pragma once

namespace gpusolve {

// A second signal of the same kind ends the program at once.
void catch_interrupts();

// Throws an Error with the exit code 128 + signal.
void stop_if_interrupted();

}  // namespace gpusolve
