"""The compiler's package: options, the cache, and the few types and loops that Numba lacks.

Only this package touches Numba's insides, or llvmlite.
"""
