weft_add_test(cpu_loops INTERNAL SOURCES test_loops.c strips.c)
weft_add_test(cpu_pieces INTERNAL SOURCES test_pieces.c)
weft_add_test(cpu_pool INTERNAL SOURCES test_pool.c)
