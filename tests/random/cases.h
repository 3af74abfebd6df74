/* Programs that aim at the joints between patterns. Between them they need every kind of kernel. */
#ifndef WEFT_TESTS_RANDOM_CASES_H
#define WEFT_TESTS_RANDOM_CASES_H

struct directed_case {
    const char *inputs, *text;
};

/* Each list ends with null inputs. The jobs are those of bench/jobs, on small inputs. */
extern const struct directed_case job_cases[], window_cases[], resize_cases[], total_cases[],
    block_cases[];

#endif
