"""What the library needs from its process: compiling and caching kernels, safe writing, and clean exits."""
