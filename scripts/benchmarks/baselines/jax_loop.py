"""A scheme as one jitted JAX loop over all runs."""

import math
import statistics
import time
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from benchmarks.baselines.jax_steppers import STEPPERS, Stepper
from benchmarks.case import Case

UNROLLED_STEPS = 4  # spreads the cost of the loop itself over several steps


class CompiledLoop:
    def __init__(self, case: Case, stepper: Stepper) -> None:
        self.case = case
        self.stepper = stepper
        self.state = stepper.state

        def chunk(state: jax.Array, coefficients: list[Any]) -> jax.Array:
            advanced: jax.Array = jax.lax.fori_loop(
                0,
                case.count("chunk_steps"),
                lambda _, current: stepper.step(current, *coefficients),
                state,
                unroll=UNROLLED_STEPS,
            )
            return advanced

        self.chunk = jax.jit(chunk, donate_argnums=0).lower(self.state, stepper.coefficients).compile()
        for coefficient in jax.tree.leaves(stepper.coefficients):
            coefficient.block_until_ready()  # nothing may still be running when the timings begin

    def seconds_per_chunk(self, chunks: int) -> float:
        start = time.perf_counter()
        for _ in range(chunks):
            self.state = self.chunk(self.state, self.stepper.coefficients)
        self.state.block_until_ready()
        return (time.perf_counter() - start) / chunks

    def answer(self) -> None:
        case = self.case
        estimate = min(self.seconds_per_chunk(1) for _ in range(case.count("check_chunks")))
        checked = np.array(self.state)[case.array("checked_runs").astype(int)]
        case.write("fields", self.stepper.to_fields(checked))
        chunks = math.ceil(case.number("sample_seconds") / estimate)
        seconds = statistics.median(self.seconds_per_chunk(chunks) for _ in range(case.count("samples")))
        case.write("rate", case.count("runs") * case.count("chunk_steps") / seconds)


def compile_case(case: Case) -> Callable[[], None]:
    return CompiledLoop(case, STEPPERS[case.scheme()](case)).answer
