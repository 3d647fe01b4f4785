# Each example is optional: cbench itself needs none of their libraries.
add_subdirectory(decode)
