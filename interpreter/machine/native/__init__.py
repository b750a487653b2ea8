"""The native executor: machine code as LLVM IR, compiled in the process by llvmlite."""
