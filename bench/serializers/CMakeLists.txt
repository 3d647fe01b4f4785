# Each serializer is optional: the benchmark library holds those that are installed.
